// The things of one document that a later mention may take up.
#pragma once

#include <algorithm>
#include <unordered_map>

#include "core/entities/entity.h"

namespace ielm::entities {

// A thing that is neither recent nor the latest to be called by its noun is let go.
class Memory {
 public:
  static constexpr int64_t kReach = 12;  // in sentences
  using Namesakes = std::array<EntityPointer, 3>;

  const EntityPointer topic = std::make_shared<Entity>(Entity{kTopicCluster});

  int new_cluster() { return ++last_cluster_; }
  EntityPointer new_entity() { return std::make_shared<Entity>(Entity{new_cluster()}); }

  // In the order of their last mentions.
  const std::vector<EntityPointer>& recent() const { return recent_; }

  void start_sentence(int64_t now) {
    const auto faded = [&](const EntityPointer& entity) {
      const bool passing = !entity->named && entity->mentions < 2;
      return now - entity->last.sentence > (!passing ? kReach : entity->is(Thing::kPer) ? 2 : 1);
    };
    recent_.erase(std::remove_if(recent_.begin(), recent_.end(), faded), recent_.end());
  }

  void mention(const EntityPointer& entity, const Occurrence& now) {
    const auto known =
        entity->mentions ? std::find(recent_.rbegin(), recent_.rend(), entity) : recent_.rend();
    if (known != recent_.rend()) {
      std::rotate(known.base() - 1, known.base(), recent_.end());
    } else {
      if (recent_.size() == kMostRecent) recent_.erase(recent_.begin());
      recent_.push_back(entity);
    }
    entity->mention(now);
  }

  // Notes that a thing has been called by this noun, or has it in its name.
  void call(const EntityPointer& entity, int32_t noun, Entity::Use use) {
    entity->note(noun, use);
    Namesakes& latest = by_noun_[noun];
    auto place = std::find(latest.begin(), latest.end() - 1, entity);
    // "The film" can still be the first one after many others have gone by.
    if (*place && *place != entity && (*place)->named && !entity->named) --place;
    *place = entity;
    std::rotate(latest.begin(), place, place + 1);
  }

  // The latest things to be called by a noun, the latest first; some may be null.
  const Namesakes& called(int32_t noun) const {
    static const Namesakes none;
    const auto found = by_noun_.find(noun);
    return found == by_noun_.end() ? none : found->second;
  }

 private:
  static constexpr size_t kMostRecent = 96;

  int last_cluster_ = kTopicCluster;
  std::vector<EntityPointer> recent_;
  std::unordered_map<int32_t, Namesakes> by_noun_;
};

}  // namespace ielm::entities
