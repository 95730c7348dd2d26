"""A few invented sentences, in the formats of the benchmarks."""

import json

FACTS = [
    ("Mara Lind", "was born in", "Oslo"),
    ("Jon Holt", "was born in", "Bergen"),
    ("The harbour master", "owns", "two red boats"),
    ("The mill", "stands near", "the river"),
]

# Enough to train on.
SHIPS = [(f"Ship {n}", verb, f"{n} red crates") for n in range(60) for verb in ("carries", "lost")]
SHIPS_TEXT = " ".join(" ".join(fact) + " today." for fact in SHIPS)
SHIPS_GOLD = "".join(f"{s} {r} {o} , which weigh tons .\t{r}\t{s}\t{o}\n" for s, r, o in SHIPS[:40])


def save(folder):
    """CaRB, Re-OIE2016 and KnowledgeNet, with the same sentences in each split."""
    sentences = {f"{s} {r} {o} in the north .": (s, r, o) for s, r, o in FACTS}
    tabbed = "".join(f"{text}\t{r}\t{s}\t{o}\n" for text, (s, r, o) in sentences.items())
    blank = dict.fromkeys(["arg2", "arg3", "temp", "loc"], "")
    lexical = {
        t: [{"arg0": s, "pred": r, "arg1": o, **blank}] for t, (s, r, o) in sentences.items()
    }

    def passage(fold, text, subject, relation, object_):
        spans = {
            slot: {"start": text.index(words), "end": text.index(words) + len(words)}
            for slot, words in (("subject", subject), ("object", object_))
        }
        return {
            "documentId": text,
            "fold": fold,
            "text": text,
            "annotatedProperties": ["PLACE_OF_BIRTH"],
            "facts": [{"property": "PLACE_OF_BIRTH", **spans}] * ("born" in relation),
        }

    passages = [passage(fold, text, *fact) for fold in (1, 4) for text, fact in sentences.items()]
    files = {
        "carb/test.tsv": tabbed,
        "carb/dev.tsv": tabbed,
        "re-oie2016/Re-OIE2016.json": json.dumps(lexical),
        "knowledgenet/train_sentences.jsonl": "\n".join(map(json.dumps, passages)),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder
