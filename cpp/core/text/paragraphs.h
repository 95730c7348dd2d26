// The stretches of plain text that no sentence leaves: paragraphs, headings and a list's items.
#pragma once

#include <vector>

#include "core/text/unicode.h"

namespace ielm {

// Blanks the ">" marks of a mail's quoted lines, and ends a paragraph where the speaker changes.
void unquote(Text& text);

// The lines that are not blank, without their ends.
std::vector<Span> lines_of(TextView text);

// Hard wraps are joined, and an item starts after its bullet or number.
std::vector<Span> paragraphs_of(TextView text);

}  // namespace ielm
