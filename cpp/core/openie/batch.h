// Lays an analysis out as the encoder's inputs, and takes the encoder's outputs back into it.
#pragma once

#include "core/analysis.h"

namespace ielm {

namespace encoder {
class Encoder;
}

struct BatchOptions {
  ComposeOptions compose;
  bool pretokenized = false;
  bool english_only = true;  // pass over sentences in other languages
  bool vectors = false;      // keep Sentence::vectors
  int window = 100;          // subwords, without the start token
};

// One input to the encoder: the tokens [first, last) of a sentence. It speaks for those in
// [own_first, own_last), and its neighbours for the rest.
struct Window {
  size_t sentence;
  int first, last, own_first, own_last;
  int length;  // in subwords, with the start token

  int size() const { return last - first; }
};

class TokenBatch {
 public:
  // Finds the words and subwords of each sentence.
  TokenBatch(Analysis& analysis, const Lexicon& lexicon, const BatchOptions& options);

  const std::vector<Window>& windows() const { return windows_; }  // shortest first

  // Writes the window's `length` subwords and their shapes.
  void write_inputs(const Window& window, int32_t* pieces, int32_t* shapes) const;
  // Appends the subwords of each of the window's words.
  void write_nodes(const Window& window, std::vector<Node>& nodes) const;

  bool keeps_vectors() const { return options_.vectors; }

  // Runs the native encoder on every window, computing only what the search reads, and searches.
  void encode(const encoder::Encoder& model);
  // Searches one item of the encoder's outputs. If it is not finite, its sentence fails.
  void label(const Window& window, const Tensor& attention, const Tensor& scores, int item);
  // Takes the result of a search made elsewhere: a Word and a row of cells for each word.
  void accept(const Window& window, const Word* words, const uint8_t* cells);
  // Takes the scores that follow the labels', if they are wanted.
  void keep_vectors(const Window& window, const Tensor& scores, int item, int first_column);

  // After every window: renders the triples.
  void finish();

 private:
  void add_windows(size_t number);

  Analysis& analysis_;
  const Lexicon& lexicon_;
  BatchOptions options_;
  std::vector<Window> windows_;
  std::vector<Node> nodes_;
  std::vector<Word> words_;
  std::vector<uint8_t> cells_;
  std::vector<Backpointer> scratch_;
};

}  // namespace ielm
