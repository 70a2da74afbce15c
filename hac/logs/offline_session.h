#pragma once

#include <hindsight/common/training/session.h>
#include <hindsight/hac/logs/findings.h>

namespace hindsight::hac {

// Trains a stack that has only a log. Its steps are updates, and its policy is always the latest.
class OfflineSession final : public Session<Stack> {
 public:
  using Session::Session;

  void advance(std::int64_t steps, const std::function<bool()>& /*overdue*/) override {
    for (; updates_ < steps; ++updates_) learner().study();
  }
  Counters counters() const override { return {.steps = updates_}; }
  void add_findings(Summary& summary) override { hac::add_findings(learner(), summary); }

  void serialize(const Archive& archive) override {
    archive.value("updates", updates_);
    if (updates_ < 0 || updates_ > kMaxCount) archive.refuse("its counters are out of range");
    Session::serialize(archive);
  }

 private:
  std::int64_t updates_ = 0;
};

}  // namespace hindsight::hac
