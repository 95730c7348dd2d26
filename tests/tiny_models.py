"""Small language models with random weights, in each architecture that the tests try."""

import string

import torch
import transformers as hf
from tokenizers import Tokenizer, models, pre_tokenizers, processors

_SIZE = {
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 64,
}
CONFIGS = {
    "bert": (hf.BertConfig, _SIZE),
    "roberta": (hf.RobertaConfig, _SIZE),
    "distilbert": (hf.DistilBertConfig, {"dim": 32, "n_layers": 3, "n_heads": 4, "hidden_dim": 64}),
    "gpt2": (hf.GPT2Config, {"n_embd": 32, "n_layer": 3, "n_head": 4}),
    "llama": (hf.LlamaConfig, _SIZE | {"num_key_value_heads": 2}),
    "deberta": (hf.DebertaV2Config, _SIZE),
    # Looks like GPT-2, but scales its attention otherwise.
    "odd gpt2": (
        hf.GPT2Config,
        {"n_embd": 32, "n_layer": 3, "n_head": 4, "scale_attn_by_inverse_layer_idx": True},
    ),
}


def save_tokenizer(folder, words=(), marked=True):
    letters = string.ascii_letters + string.digits + string.punctuation
    pieces = dict.fromkeys(
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{c}" for c in letters), *words]
    )
    tokenizer = Tokenizer(models.WordPiece({p: i for i, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    if marked:
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    hf.PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="[CLS]").save_pretrained(
        folder
    )
    return len(pieces)


def save_model(name, folder):
    kind, size = CONFIGS[name]
    vocabulary = save_tokenizer(folder, marked=kind not in (hf.GPT2Config, hf.LlamaConfig))
    torch.manual_seed(0)
    config = kind(vocab_size=vocabulary, initializer_range=0.2, **size)
    hf.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
