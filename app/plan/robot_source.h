#pragma once

#include <hindsight/app/plan/catalogue.h>

namespace hindsight::app {

// A MuJoCo task, built in or from the TOML file that the request's task names.
class RobotSource final : public TaskSource {
 public:
  LoadedTask load(const RunRequest& asked) override;
};

}  // namespace hindsight::app
