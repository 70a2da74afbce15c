#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tensors.h"

namespace hindsight::test {

// Hands any bytes to one of the library's readers, and uses what comes back. It may throw an
// InputError or a DivergenceError; anything else is a finding.
struct Reader {
  std::string_view name;
  void (*read)(std::string_view input);
  std::vector<std::string> (*seeds)();  // inputs that it accepts
};

const std::vector<Reader>& readers();

// Small agents in mid-episode, whose files the policy and checkpoint readers edit. kHac has
// networks at every level, and kTable a table with halved cells above a walker.
enum class Subject { kHac, kHiro, kHierQ, kOnlineHierQ, kTable };

const Tensors& policy_of(Subject subject);
const Tensors& checkpoint_of(Subject subject);
void load_and_act(Subject subject, const Tensors& policy);
void load_and_train(Subject subject, const Tensors& checkpoint);

}  // namespace hindsight::test
