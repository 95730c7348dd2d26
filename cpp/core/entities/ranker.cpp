#include "core/entities/ranker.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace ielm::entities {

Ranker::Ranker(std::vector<float> embeddings, std::vector<float> outputs,
               std::vector<float> thresholds, std::unordered_map<int32_t, int> categories)
    : embeddings_(std::move(embeddings)),
      outputs_(std::move(outputs)),
      thresholds_(std::move(thresholds)),
      categories_(std::move(categories)) {
  const auto fits = [](const std::vector<float>& values, int size) {
    return values.size() == static_cast<size_t>(size) &&
           std::all_of(values.begin(), values.end(), [](float v) { return std::fabs(v) < 1e4f; });
  };
  if (!fits(embeddings_, kFeatures * kFeatureValues * kHidden) ||
      !fits(outputs_, kQuestions * kHidden) || !fits(thresholds_, kQuestions)) {
    throw std::invalid_argument("the ranker's weights have the wrong size or are out of range");
  }
}

int Ranker::generality(int32_t noun) const {
  const auto found = categories_.find(noun);
  return found == categories_.end() ? 0 : found->second;
}

float Ranker::score(Question question, const Features& features) const {
  float hidden[kHidden] = {};
  for (int feature = 0; feature < kFeatures; ++feature) {
    if (!features[feature]) continue;
    const float* row = &embeddings_[(feature * kFeatureValues + features[feature]) * kHidden];
    for (int unit = 0; unit < kHidden; ++unit) hidden[unit] += row[unit];
  }
  float total = 0;
  for (int unit = 0; unit < kHidden; ++unit) {
    total += std::max(hidden[unit], 0.0f) * outputs_[question * kHidden + unit];
  }
  return total;
}

}  // namespace ielm::entities
