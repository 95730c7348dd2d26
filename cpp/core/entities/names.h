// A proper name taken apart, and which names may stand for which within one document.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/text/unicode.h"

namespace ielm::entities {

// All text is UTF-8, in lower case and without accents.
struct ProperName {
  std::string kind;                     // PER, ORG or any other type
  std::vector<std::string> words{};     // at least one; without titles, suffix or punctuation
  std::string suffix{};                 // a person's generation ("jr") or a legal form ("inc")
  char gender = 0;                      // 'm' or 'f', where a title says so
  std::string letters{};                // the name itself, if it is written as an acronym
  std::vector<std::string> acronyms{};  // those that could stand for it

  bool person() const { return kind == "PER"; }
  // A given name or a surname alone.
  bool lone() const { return person() && words.size() < 2 && suffix.empty(); }
};

// Titles and initials count only for the kind PER, and legal forms only for ORG.
ProperName parse_name(TextView text, std::string kind);

// The words such as "inc" and "limited" that may end a company's name.
std::vector<std::string> legal_forms();

bool is_legal_form(TextView word);
// "Mr.", "Dr." or "Dame", which go with a name and say nothing of an office.
bool is_form_of_address(TextView word);

// 'm' or 'f' for a title such as "Mr." or "Dame", and otherwise 0.
char gender_of_title(TextView word);

// Whether the first name may stand for the second: a surname, an acronym, or "Korvex" for "Korvex
// Industries".
bool shortens(const ProperName& brief, const ProperName& full);

// The names of one document so far, each with the number of the thing that it stands for.
class NameDirectory {
 public:
  void add(const ProperName& name, int thing);
  // Each thing that the name may stand for, the earliest first. One that has been called by these
  // very words rules out the rest, unless they are a person's lone name.
  std::vector<int> find(const ProperName& name) const;

 private:
  struct Entry {
    ProperName name;
    int thing;
  };

  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::vector<int>> by_key_;
};

}  // namespace ielm::entities
