// What the default model decides about each word, and where its outputs hold those decisions.
#pragma once

#include <cstdint>

namespace ielm {

// A coordinator ("and") is an anchor too: its row marks each conjunct as an object.
enum Role { kPlain, kAnchor, kCoordinator, kRoles };
// A verb is an anchor even where its log-odds of being one are this far below 0.
constexpr float kAnchorLeeway = 3;
enum Modality { kAsserted, kPossible, kConditional, kQuestion, kPlanned, kRequired, kModalities };
// Where binary triples cut an argument.
enum Tag { kUntagged, kPreposition, kPhraseTail, kClauseTail, kAdverb, kTags };
constexpr int kImplieds = 15;

// clang-format off
// Universal Dependencies' parts of speech.
enum class Pos : uint8_t {
  kX, kAdj, kAdp, kAdv, kAux, kCconj, kDet, kIntj, kNoun, kNum, kPart, kPron, kPropn, kPunct,
  kSconj, kSym, kVerb, kCount
};
// The labels of spaCy's English parsers, in which a preposition is the head of its object.
enum class Dep : uint8_t {
  kDep, kRoot, kAcl, kAcomp, kAdvcl, kAdvmod, kAgent, kAmod, kAppos, kAttr, kAux, kAuxpass, kCase,
  kCc, kCcomp, kCompound, kConj, kCsubj, kDative, kDet, kDobj, kExpl, kMark, kNeg, kNmod, kNpadvmod,
  kNsubj, kNsubjpass, kNummod, kOprd, kParataxis, kPcomp, kPobj, kPoss, kPreconj, kPrep, kPrt,
  kPunct, kQuantmod, kRelcl, kXcomp, kCount
};
// kNorp is a nationality, faith or party as an adjective. kDate is a place in the calendar; kTime
// is a time of day, a duration or a date such as "last year".
enum class Name : uint8_t {
  kNone, kPer, kOrg, kLoc, kDate, kNorp, kNum, kMisc, kWork, kProduct, kEvent, kMoney, kQuantity,
  kTime, kCount
};
// A base noun phrase ends at its noun, and is cut at a possessive: [Ada] 's [new boat].
enum class Phrase : uint8_t { kOutside, kBegin, kInside, kCount };
// What a noun or a name stands for.
enum class Thing : uint8_t { kOther, kPer, kOrg, kLoc, kWork, kEvent, kTime, kCount };

inline constexpr const char* kPosNames[static_cast<int>(Pos::kCount)] = {
    "X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON",
    "PROPN", "PUNCT", "SCONJ", "SYM", "VERB"};
inline constexpr const char* kDepNames[static_cast<int>(Dep::kCount)] = {
    "dep", "ROOT", "acl", "acomp", "advcl", "advmod", "agent", "amod", "appos", "attr", "aux",
    "auxpass", "case", "cc", "ccomp", "compound", "conj", "csubj", "dative", "det", "dobj",
    "expl", "mark", "neg", "nmod", "npadvmod", "nsubj", "nsubjpass", "nummod", "oprd",
    "parataxis", "pcomp", "pobj", "poss", "preconj", "prep", "prt", "punct", "quantmod", "relcl",
    "xcomp"};
inline constexpr const char* kNameTypes[static_cast<int>(Name::kCount)] = {
    "NONE", "PER", "ORG", "LOC", "DATE", "NORP", "NUM", "MISC", "WORK", "PRODUCT", "EVENT",
    "MONEY", "QUANTITY", "TIME"};
inline constexpr const char* kThingNames[static_cast<int>(Thing::kCount)] = {
    "OTHER", "PER", "ORG", "LOC", "WORK", "EVENT", "TIME"};
// clang-format on

// A model of format 1 leaves the fields from `essential` to `antecedent`, and the last two, at 0.
struct Word {
  uint8_t role, implied, modality, negated, tag;
  uint8_t essential;  // a claim would be false without the phrase that starts here
  uint8_t paired;     // this coordinator's items go with those of another list, one to one
  Pos pos;
  Dep dep;
  Name name;
  uint8_t name_starts;
  Phrase phrase;
  Thing kind;
  uint8_t plural;
  int16_t head;            // how many words further on its head is; 0 for a root
  int16_t antecedent;      // the same for what a pronoun stands for; 0 if that is not here
  float salience;          // log-odds that the word has its role
  float quality;           // log-odds that an anchor's triple is right
  float fit;               // how sure an anchor's row is, as a log-probability
  float feminine;          // log-odds that a person is called "she"
  float antecedent_share;  // the probability of `antecedent`
};

// Columns of the encoder's scores for single words. Those of format 1 come first, so the later
// modalities and implied relations lie apart from the earlier ones.
constexpr int kFirstImplieds = 9, kFirstModalities = 4, kPairWidth = 96;
enum ScoreColumn {
  kRoleColumn = 0,
  kImpliedColumn = kRoleColumn + kRoles,
  kModalityColumn = kImpliedColumn + kFirstImplieds,
  kTagColumn = kModalityColumn + kFirstModalities,
  kNegatedColumn = kTagColumn + kTags,
  kQualityColumn,
  kFormat1Columns,
  kLaterModalityColumn = kFormat1Columns,
  kLaterImpliedColumn = kLaterModalityColumn + kModalities - kFirstModalities,
  // Columns before this one are averaged over a word's subwords. The rest are its first subword's.
  kEssentialColumn = kLaterImpliedColumn + kImplieds - kFirstImplieds,
  kPairedColumn,
  kNameStartsColumn,
  kPluralColumn,
  kFeminineColumn,
  kPosColumn,
  kDepColumn = kPosColumn + static_cast<int>(Pos::kCount),
  kNameColumn = kDepColumn + static_cast<int>(Dep::kCount),
  kPhraseColumn = kNameColumn + static_cast<int>(Name::kCount),
  kKindColumn = kPhraseColumn + static_cast<int>(Phrase::kCount),
  kSpareColumn = kKindColumn + static_cast<int>(Thing::kCount),
  // Then come a word's vectors as a relation's subject, as its object, and as a word between them.
  kColumns = 128,
  kColumnsWithVectors = kColumns + 3 * kPairWidth
};
static_assert(kSpareColumn <= kColumns);

}  // namespace ielm
