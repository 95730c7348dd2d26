// The small network that scores a mention's possible antecedents.
// ielm_fast/training/coreference.py fits it.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace ielm::entities {

// The kinds of mention that it decides on. Each has its own output layer and threshold.
enum Question : uint8_t { kHeOrShe, kIt, kThey, kDefiniteNoun, kSharedName, kQuestions };
inline constexpr const char* kQuestionNames[kQuestions] = {"he or she", "it", "they",
                                                           "definite noun", "shared name"};

// A change to the features or their meaning makes stored weights useless, and needs a new version.
constexpr int kFeatureVersion = 1, kFeatures = 60, kFeatureValues = 10, kHidden = 32;
// The first features repeat the encoder's own choice of an antecedent.
constexpr int kPointerFeatures = 2;

// A category for each feature, where 0 says that it does not apply.
using Features = std::array<uint8_t, kFeatures>;

class Ranker {
 public:
  // [kFeatures, kFeatureValues, kHidden], [kQuestions, kHidden] and [kQuestions].
  Ranker(std::vector<float> embeddings, std::vector<float> outputs, std::vector<float> thresholds,
         std::unordered_map<int32_t, int> categories);

  // The log-odds of a candidate, against the mention's having no antecedent.
  float score(Question question, const Features& features) const;
  // The least probability at which a candidate is taken.
  float threshold(Question question) const { return thresholds_[question]; }
  // For a noun that says what sort of thing a name is, as "film" does and "screenplay" does not:
  // how often it did so in the training text. It is 0 for any other form.
  int generality(int32_t noun) const;

 private:
  std::vector<float> embeddings_, outputs_, thresholds_;
  std::unordered_map<int32_t, int> categories_;
};

// Each candidate of each decision, for fitting.
struct Trace {
  struct Candidate {
    int64_t passage, start, end, question;  // of the mention
    int64_t cluster, label_start, label_end;
  };

  std::vector<Candidate> candidates;
  std::vector<Features> features;
};

}  // namespace ielm::entities
