#include "core/text/sentences.h"

#include <algorithm>

#include "core/text/paragraphs.h"

namespace ielm {
namespace {

using namespace unicode;
using Starts = std::vector<int64_t>;

constexpr size_t kLongestNote = 30;
constexpr int kMostNotes = 20;
constexpr int kShortestWord = 5;  // that is taken for no abbreviation
constexpr TextView kClosers = U")\"\u201d";
constexpr TextView kRaisedMarks =
    U"\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079\u2020\u2021";

void add_trimmed(TextView text, int64_t start, int64_t end, std::vector<Span>& sentences) {
  while (start < end && is_blank(text[start])) ++start;
  while (start < end && is_blank(text[end - 1])) --end;
  if (start < end) sentences.push_back({start, end});
}

// Where the block that opens a stretch ends: after a space, if it can.
int64_t block_end(TextView text, Span stretch) {
  if (stretch.end - stretch.start <= kSentenceBlock) return stretch.end;
  const size_t space = text.substr(stretch.start, kSentenceBlock).rfind(' ');
  return stretch.start + (space && space != TextView::npos ? space + 1 : kSentenceBlock);
}

std::vector<Span> split(TextView text, const std::vector<Span>& stretches,
                        const Segmenter& segmenter) {
  std::vector<Span> sentences;
  for (auto [start, end] : stretches) {
    while (start < end) {
      const Span block{start, block_end(text, {start, end})};
      Starts cuts = segmenter(block.in(text));
      // Otherwise the last sentence goes on in the next block.
      if (block.end == end || cuts.empty()) cuts.push_back(block.end - start);
      for (const int64_t cut : cuts) {
        add_trimmed(text, start, block.start + cut, sentences);
        start = block.start + cut;
      }
    }
  }
  return sentences;
}

// Corrects a general segmenter, where real documents show it to be wrong.
class Mender {
 public:
  Mender(TextView block, Starts& starts) : block_(block), starts_(starts) {}

  void run() {
    for (int64_t index = 0, size = block_.size(); index < size; ++index) {
      const char32_t code = block_[index];
      if (code == '.') among(get(index + 1), kClosers) ? closed(index) : abbreviation(index);
      if (code == '.' || code == '!' || code == '?') index = notes(index);
    }
  }

 private:
  char32_t get(int64_t index) const { return at(block_, index); }

  int64_t after_spaces(int64_t index) const {
    while (has(get(index), kSpace)) ++index;
    return index;
  }

  bool follows(int64_t stop, std::initializer_list<TextView> words) const {
    return std::any_of(words.begin(), words.end(), [&](TextView word) {
      const int64_t start = stop - static_cast<int64_t>(word.size());
      return start >= 0 && block_.substr(start, word.size()) == word &&
             (word[0] == ' ' || !has(get(start - 1), kWordPart));
    });
  }

  // Of the places from `first` to `last`, only the last may start a sentence.
  void settle(int64_t first, int64_t last, bool starts) {
    const auto place = starts_.erase(std::lower_bound(starts_.begin(), starts_.end(), first),
                                     std::upper_bound(starts_.begin(), starts_.end(), last));
    if (starts) starts_.insert(place, last);
  }

  // Some words are seldom abbreviations before a capital, and a title never ends a sentence there.
  void abbreviation(int64_t stop) {
    const int64_t next = after_spaces(stop + 1);
    if (next == stop + 1) return;
    if (follows(stop, {U"May", U" no", U" art", U"War I"})) {
      const bool word = has(get(next + 1), kLower) || get(next + 1) == ' ';
      if (has(get(next), kUpper) && word) settle(next, next, true);
    } else if (follows(stop, {U"Ms", U"Mx", U"Amb", U"Atty", U"Cllr"})) {
      if (has(get(next), kWordPart)) settle(next, next, false);
    }
  }

  // A full stop inside a closing bracket or quote ends a sentence, if a capital follows.
  void closed(int64_t stop) {
    for (int back = 1; back <= kShortestWord; ++back) {
      if (!has(get(stop - back), kLower)) return;
    }
    int64_t end = stop + 1;
    while (among(get(end), kClosers)) ++end;
    const int64_t next = after_spaces(end);
    if (next > end && has(get(next), kUpper)) settle(stop + 1, next, true);
  }

  int64_t note_length(int64_t start) const {
    if (get(start) != '[') return get(start) > 0x7f && among(get(start), kRaisedMarks);
    const size_t inside = block_.substr(start + 1, kLongestNote + 1).find_first_of(U"[]");
    const bool closed = inside && inside != TextView::npos && get(start + 1 + inside) == ']';
    return closed ? inside + 2 : 0;
  }

  // What follows a footnote's mark, or a citation after "et al.", decides if its sentence ends
  // there. Returns the last place that it read.
  int64_t notes(int64_t stop) {
    const int64_t first = stop + 1 + has(get(stop + 1), kSpace);
    int64_t end = first;
    for (int count = 0; count < kMostNotes && note_length(end); ++count) end += note_length(end);
    if (end == first) return stop;
    const int64_t next = after_spaces(end);
    const bool capital = has(get(next), kUpper);
    // After a space and before a capital, the mark may open the next sentence.
    if (!capital || get(stop + 1) != ' ') settle(stop + 1, next, capital && get(next - 1) == ' ');
    return next - 1;
  }

  TextView block_;
  Starts& starts_;
};

}  // namespace

std::vector<Span> segmented(TextView text, const Segmenter& segmenter) {
  return split(text, {{0, static_cast<int64_t>(text.size())}}, segmenter);
}

std::vector<Span> sentences_of_lines(TextView text) {
  return split(text, lines_of(text), [](TextView) { return Starts{}; });
}

std::vector<Span> sentences_of_prose(Text text, const Segmenter& segmenter) {
  unquote(text);
  const std::vector<Span> paragraphs = paragraphs_of(text);
  for (char32_t& code : text) code = code == '\r' || code == '\n' || code == '\f' ? ' ' : code;
  return split(text, paragraphs, [&](TextView block) {
    Starts starts = segmenter(block);
    Mender(block, starts).run();
    return starts;
  });
}

}  // namespace ielm
