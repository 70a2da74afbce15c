#include <hindsight/hac/hiro/settings.h>

namespace hindsight::hac::hiro {

Settings Settings::of(Preset preset) {
  if (preset == Preset::kFast) return {};
  return {.offset_range = 1,
          .own_view = false,
          .place_cells = 0,
          .hidden_width = 300,
          .hidden_depth = 2,
          .batch_size = 100,
          .actor_rate = 1e-4,
          .critic_rate = 1e-3,
          .gamma = 0.99,
          .tau = 0.005,
          .action_penalty = 0,
          .actor_averaging = 1,
          .updates_per_step = 0.1,
          .lower_updates = 10,
          .action_noise = 1.0 / 30,
          .subgoal_noise = 1.0 / 10,
          .random_actions = 0};
}

void Settings::declare(OptionTable& table) {
  const Range rate = Range::above(0, 1);
  table.add_choice("reward", reward, {"sparse", "dense"},
                   "The task's reward for a step: -1, or minus the distance to the goal");
  table.add("correction", correction, "Relabel old subgoals to fit the lower level as it is now");
  table.add("offset_range", offset_range, Range::above(0, 10),
            "The largest offset, as a share of half the range of each goal coordinate");
  table.add("own_view", own_view,
            "Show a walker's lower level the world from its own point of view");
  table.add("place_cells", place_cells, Range::closed(0, 1024),
            "The most inputs of the upper level that each stand for a place in a plane");
  table.add("hidden_width", hidden_width, Range::closed(1, 1024), "Units in each hidden layer");
  table.add("hidden_depth", hidden_depth, Range::closed(1, 8), "Hidden layers of each network");
  table.add("batch_size", batch_size, Range::closed(1, 8192), "Transitions in an update");
  table.add("actor_rate", actor_rate, rate, "Adam's step size for the actors");
  table.add("critic_rate", critic_rate, rate, "Adam's step size for the critics");
  table.add("gamma", gamma, Range::above(0, 0.9999), "Discount for each decision of a level");
  table.add("tau", tau, rate, "Rate of the target networks");
  table.add("action_penalty", action_penalty, Range::closed(0, 100),
            "Penalty on the actor's squared output before tanh");
  table.add("actor_averaging", actor_averaging, rate,
            "Rate of the running average of the actors that is evaluated and saved");
  table.add("updates_per_step", updates_per_step, Range::above(0, 100),
            "Updates of the upper level for each primitive step");
  table.add("lower_updates", lower_updates, Range::above(0, 100),
            "Updates of the lower level for one of the upper");
  table.add("replay_steps", replay_steps, Range::closed(1024, 1 << 22),
            "The most primitive steps that replay holds");
  table.add("action_noise", action_noise, Range::closed(0, 10),
            "Deviation of the noise on actions, as a share of half their range");
  table.add("subgoal_noise", subgoal_noise, Range::closed(0, 10), "The same for offsets");
  table.add("random_actions", random_actions, Range::closed(0, 1),
            "Share of noisy choices that are uniform over their range");
}

}  // namespace hindsight::hac::hiro
