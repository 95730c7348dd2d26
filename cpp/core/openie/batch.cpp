#include "core/openie/batch.h"

#include <algorithm>

#include "core/encoder/encoder.h"
#include "core/openie/evidence.h"
#include "core/openie/mending.h"
#include "core/openie/names.h"
#include "core/openie/render.h"
#include "core/openie/values.h"
#include "core/text/language.h"
#include "core/text/windows.h"

namespace ielm {
namespace {

void shift(Triple& triple, int by) {
  const auto move = [by](Words& words) {
    for (int& word : words) word += by;
  };
  triple.anchor += by;
  for (Argument* slot : {&triple.subject, &triple.relation, &triple.object}) move(slot->words);
  for (Argument& qualifier : triple.qualifiers) move(qualifier.words);
  move(triple.attribution);
}

}  // namespace

TokenBatch::TokenBatch(Analysis& analysis, const Lexicon& lexicon, const BatchOptions& options)
    : analysis_(analysis), lexicon_(lexicon), options_(options) {
  for (size_t number = 0; number < analysis.sentences.size(); ++number) {
    Sentence& sentence = analysis.sentences[number];
    if (!options.pretokenized) sentence.cleaned = clean(sentence.source, sentence.quoted, lexicon);
    sentence.tokens.clear();
    sentence.triples.clear();
    split_words(sentence.text(), options.pretokenized && !sentence.is_title, sentence.tokens);
    lexicon.describe(sentence.text(), sentence.tokens);
    if (options.english_only && !sentence.is_title &&
        language_of(sentence.text(), sentence.tokens) != kEnglish) {
      sentence.status = Sentence::kOtherLanguage;
      sentence.tokens.clear();
    }
    sentence.words.assign(sentence.tokens.size(), Word{});
    if (!sentence.tokens.empty()) add_windows(number);
  }
  std::stable_sort(windows_.begin(), windows_.end(),
                   [](const Window& a, const Window& b) { return a.length < b.length; });
}

void TokenBatch::add_windows(size_t number) {
  const std::vector<Token>& tokens = analysis_.sentences[number].tokens;
  const auto subwords = [&](int first, int last) {
    int total = 0;
    for (int word = first; word < last; ++word) total += tokens[word].piece_count;
    return total;
  };
  const int size = static_cast<int>(tokens.size()), total = subwords(0, size);
  if (total <= options_.window) return windows_.push_back({number, 0, size, 0, size, total + 1});
  std::vector<int> sizes;
  for (const Token& token : tokens) sizes.push_back(token.piece_count);
  const auto ranges = windows_of(sizes, options_.window);
  for (size_t index = 0; index < ranges.size(); ++index) {
    const auto [first, last] = ranges[index];
    // A verb needs more of what follows it than of what precedes it.
    const int own_last = last < size ? (last + 2 * ranges[index + 1].first) / 3 : size;
    windows_.push_back({number, first, last, index ? windows_.back().own_last : 0, own_last,
                        subwords(first, last) + 1});
  }
}

void TokenBatch::write_inputs(const Window& window, int32_t* pieces, int32_t* shapes) const {
  *pieces++ = lexicon_.start();
  *shapes++ = kContinuation;
  for (int word = window.first; word < window.last; ++word) {
    const Token& token = analysis_.sentences[window.sentence].tokens[word];
    for (int piece = 0; piece < token.piece_count; ++piece) {
      *pieces++ = token.pieces[piece];
      *shapes++ = piece ? int{kContinuation} : int{token.shape};
    }
  }
}

void TokenBatch::write_nodes(const Window& window, std::vector<Node>& nodes) const {
  const std::vector<Token>& tokens = analysis_.sentences[window.sentence].tokens;
  for (int word = window.first, piece = 1; word < window.last; ++word) {
    nodes.push_back({piece, piece + tokens[word].piece_count, kWord});
    piece = nodes.back().last;
  }
}

void TokenBatch::encode(const encoder::Encoder& model) {
  const int heads = model.pointer_heads();
  const int labels = heads == kFormat1Heads ? kFormat1Columns : kColumns;
  if ((heads != kFormat1Heads && heads != kLabelHeads) || model.columns() < labels) {
    throw std::invalid_argument("the model has the wrong outputs to label with");
  }
  size_t total = 0;
  for (const Window& window : windows_) total += window.length;
  std::vector<int32_t> ids(2 * total), rows;
  std::vector<encoder::Window> inputs;
  int32_t* pieces = ids.data();
  for (const Window& window : windows_) {
    write_inputs(window, pieces, pieces + total);
    inputs.push_back({pieces, pieces + total, window.length});
    pieces += window.length;
  }
  const int columns = options_.vectors ? model.columns() : labels;
  model.run(inputs.data(), inputs.size(), [&](size_t index, encoder::Encoded& encoded) {
    const Window& window = windows_[index];
    const Tensor scores = encoded.scores(columns), attention = encoded.logits();
    nodes_.clear();
    write_nodes(window, nodes_);
    const Labeller labeller(attention, scores, 0, nodes_.data(), window.size());
    rows.clear();
    for (int word = 0; word < window.size(); ++word) {
      if (!labeller.has_row(word)) continue;
      for (int row = nodes_[word].first; row < nodes_[word].last; ++row) rows.push_back(row);
    }
    encoded.point(0, kFormat1Heads, rows.data(), static_cast<int>(rows.size()));
    encoded.point(kFormat1Heads, heads);
    label(window, attention, scores, 0);
  });
}

void TokenBatch::label(const Window& window, const Tensor& attention, const Tensor& scores,
                       int item) {
  const int size = window.size();
  nodes_.clear();
  write_nodes(window, nodes_);
  words_.assign(size, Word{});
  scratch_.resize(size);
  cells_.assign(static_cast<size_t>(size) * size, 0);
  Labeller labeller(attention, scores, item, nodes_.data(), size);
  for (int word = 0; word < size; ++word) {
    if (!labeller.run(word, words_[word], &cells_[word * size], scratch_.data())) {
      analysis_.sentences[window.sentence].status = Sentence::kFailed;
      return;
    }
  }
  accept(window, words_.data(), cells_.data());
  keep_vectors(window, scores, item, kColumns);
}

void TokenBatch::accept(const Window& window, const Word* words, const uint8_t* cells) {
  Sentence& sentence = analysis_.sentences[window.sentence];
  const int own_first = window.own_first - window.first, own_last = window.own_last - window.first;
  std::copy(words + own_first, words + own_last, &sentence.words[window.own_first]);
  const Labelled labelled{
      &sentence.tokens[window.first], words, cells, window.size(), own_first, own_last};
  for (Triple& triple : compose(labelled, options_.compose)) {
    if (window.first) shift(triple, window.first);
    sentence.triples.push_back(std::move(triple));
  }
}

void TokenBatch::keep_vectors(const Window& window, const Tensor& scores, int item,
                              int first_column) {
  const int width = static_cast<int>(scores.shape[3]) - first_column;
  if (!options_.vectors || width <= 0) return;
  Sentence& sentence = analysis_.sentences[window.sentence];
  sentence.vectors.resize(sentence.tokens.size() * width);
  for (int word = window.first, piece = 1; word < window.own_last;
       piece += sentence.tokens[word++].piece_count) {
    for (int column = 0; word >= window.own_first && column < width; ++column) {
      sentence.vectors[static_cast<size_t>(word) * width + column] =
          scores.at(item, 0, piece, first_column + column);
    }
  }
}

void TokenBatch::finish() {
  for (Sentence& sentence : analysis_.sentences) {
    if (sentence.status == Sentence::kFailed) {
      sentence.tokens.clear();
      sentence.words.clear();
      sentence.triples.clear();
    }
    break_cycles(sentence.words);
    join_values(sentence);
    split_long_lists(sentence);
    keep_confident(options_.compose, sentence.triples);
    bare_participles(sentence);
    guard_values(sentence);
    render_triples(sentence);
  }
}

}  // namespace ielm
