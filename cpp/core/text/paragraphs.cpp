#include "core/text/paragraphs.h"

#include <algorithm>

namespace ielm {
namespace {

using namespace unicode;

constexpr char32_t kParagraphEnd = 0x2029;
constexpr size_t kWrapWidth = 45;  // a shorter line was not ended by a wrapping editor
constexpr TextView kBullets = U"\u2022\u25e6\u25aa\u2023\u00b7";
constexpr TextView kDanglingWords =
    U"a an the of in on at to by for from with as and or that is was are were not if whether than";

bool is_small(char32_t code) { return code >= 'a' && code <= 'z'; }

TextView stripped(TextView line) {
  while (!line.empty() && has(line.front(), kSpace)) line.remove_prefix(1);
  while (!line.empty() && has(line.back(), kSpace)) line.remove_suffix(1);
  return line;
}

TextView last_word(TextView line) {
  size_t start = line.size();
  while (start && has(line[start - 1], kWordPart)) --start;
  return line.substr(start);
}

bool dangles(TextView line) {
  return among(line.back(), U",;&(-") || listed(last_word(line), kDanglingWords);
}

bool is_closed(TextView line) {
  return among(at(line, line.find_last_not_of(U"\"'\u201d\u2019)]")), U".:;!?");
}

bool is_title_case(TextView line) {
  bool any = false, in_word = false;
  for (const char32_t code : line) {
    if (has(code, in_word ? kUpper : kLower)) return false;
    any |= in_word = has(code, kUpper | kLower);
  }
  return any;
}

// What opens a line as an item of a list, or as a Markdown heading.
struct Marker {
  enum Kind { kAbsent, kBullet, kDash, kFirstNumber, kNumber } kind = kAbsent;
  size_t length = 0;  // with the spaces around it
};

Marker marker_of(TextView line) {
  size_t end = 0;
  const auto skip = [&](auto holds) {
    const size_t start = end;
    while (holds(at(line, end))) ++end;
    return end - start;
  };
  const auto space = [](char32_t code) { return has(code, kSpace); };
  skip(space);
  Marker::Kind kind = Marker::kBullet;
  if (const size_t hashes = skip([](char32_t code) { return code == '#'; })) {
    if (hashes > 6) return {};
  } else if (among(at(line, end), kBullets) || among(at(line, end), U"-*+")) {
    kind = line[end++] < 0x80 ? Marker::kDash : Marker::kBullet;
  } else {
    end += at(line, end) == '(';
    const size_t digits = skip([](char32_t code) { return has(code, kDigit); });
    const bool lettered = !digits && is_small(at(line, end)) && at(line, end + 1) == ')';
    end += lettered;
    if (!(digits || lettered) || digits > 3 || !among(at(line, end), U".)")) return {};
    kind = digits == 1 && line[end - 1] == '1' ? Marker::kFirstNumber : Marker::kNumber;
    ++end;
  }
  return skip(space) ? Marker{kind, end} : Marker{};
}

// Whether the space between two lines ends a paragraph. A sentence may run over a page.
bool parts(TextView gap) {
  int ends = 0;
  for (size_t index = 0; index < gap.size(); ++index) {
    ends += is_line_end(gap[index]) && gap.substr(index, 2) != U"\r\n";
  }
  return among(kParagraphEnd, gap) || (ends > 1 && !among('\f', gap));
}

// Whether a line's marker opens an item, and is no part of a wrapped sentence.
bool opens_item(Marker::Kind kind, TextView previous, bool listing) {
  if (kind == Marker::kBullet || is_closed(previous)) return true;
  if (dangles(previous)) {
    return listing && (previous.back() == ',' || listed(last_word(previous), U"and or"));
  }
  return listing || kind != Marker::kNumber || previous.size() < kWrapWidth;
}

// Whether the break between two lines ends a heading, and is no hard wrap.
bool ends_heading(TextView line, TextView following) {
  if (line.size() >= kWrapWidth || has(following.front(), kLower) || dangles(line)) return false;
  return is_title_case(line) || 10 * line.size() < 7 * following.size();
}

}  // namespace

void unquote(Text& text) {
  int depth = 0;
  for (size_t start = 0, end; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    size_t after = start;
    int marks = 0;
    for (size_t index = start; among(at(text, index), U" \t>"); ++index) {
      if (text[index] == '>') after = index + 1, ++marks;
    }
    // One ">" before a number compares, unless the line before is quoted too.
    const char32_t next = at(text, after + (at(text, after) == ' '));
    if (marks == 1 && !depth && (has(next, kDigit | kCurrency) || among(next, U"-.="))) continue;
    std::fill_n(&text[start], after - start, ' ');
    if (marks && marks != depth) text[start] = kParagraphEnd;
    if (!marks && depth && !is_small(text[start])) text[start - 1] = kParagraphEnd;
    depth = marks;
  }
}

std::vector<Span> lines_of(TextView text) {
  std::vector<Span> lines;
  for (int64_t start = 0, end, size = text.size(); start < size; start = end + 1) {
    end = std::find_if(text.begin() + start, text.end(), is_line_end) - text.begin();
    if (!stripped(Span{start, end}.in(text)).empty()) lines.push_back({start, end});
  }
  return lines;
}

std::vector<Span> paragraphs_of(TextView text) {
  std::vector<Span> paragraphs;
  TextView previous;
  bool listing = false;
  for (const Span& place : lines_of(text)) {
    const TextView line = stripped(place.in(text));
    const Marker marker = marker_of(place.in(text));
    if (previous.empty() || previous.front() == '#' ||
        parts(Span{paragraphs.back().end, place.start}.in(text)) ||
        (marker.kind ? opens_item(marker.kind, previous, listing) : ends_heading(previous, line))) {
      paragraphs.push_back({place.start + static_cast<int64_t>(marker.length), 0});
      listing = marker.kind != Marker::kAbsent;
    }
    paragraphs.back().end = place.end;
    previous = line;
  }
  return paragraphs;
}

}  // namespace ielm
