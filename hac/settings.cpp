#include <hindsight/hac/settings.h>

namespace hindsight::hac {

Settings Settings::of(Preset preset) {
  if (preset == Preset::kFast) return {};
  return {.top = Top::kNetwork,
          .hidden_width = 64,
          .hidden_depth = 3,
          .batch_size = 1024,
          .actor_rate = 1e-3,
          .critic_rate = 1e-3,
          .gamma = 0.98,
          .tau = 1,
          .action_penalty = 0,
          .sigmoid_q = true,
          .huber_limit = kNever,
          .optimism = 1,
          .updates_per_step = 0,
          .lower_updates = 1,
          .eager_steps = 0,
          .updates_per_episode = 40,
          .hindsight_share = 0.75,
          .goal_margin = 0,
          .other_goal_share = 0,
          .future_goals = false,
          .relabel_penalties = false,
          .return_steps = 1,
          .window_share = 0,
          .penalty_weight = 0.25,
          .scaled_inputs = false,
          .own_view = false,
          .place_cells = 0,
          .relative_subgoals = false,
          .paper_subgoal = true};
}

Settings Settings::usual() {
  return {.hidden_width = 64,
          .hidden_depth = 2,
          .actor_rate = 2e-3,
          .critic_rate = 3e-3,
          .tau = 0.2,
          .action_penalty = 0.01,
          .cross_entropy = false,
          .optimism = 2,
          .actor_averaging = 1,
          .lower_updates = 1,
          .thinning_steps = kNever,
          .other_goal_share = 0.3,
          .return_steps = 1,
          .running_normalization = false,
          .bearing = false,
          .hide_noise = false,
          .place_cells = 160,
          .progress_reward = false,
          .limit_effort = false,
          .action_noise = 0.4,
          .subgoal_noise = 0.3,
          .random_actions = 0.2};
}

Settings Settings::steady() {
  return Settings{.hidden_width = 128,
                  .actor_rate = 1e-3,
                  .critic_rate = 2e-3,
                  .tau = 0.05,
                  .action_penalty = 0.05,
                  .cross_entropy = true,
                  .optimism = 1,
                  .actor_averaging = 0.007,
                  .updates_per_step = 0.5,
                  .bearing = true,
                  .hide_noise = true,
                  .place_cells = 0}
      .or_else(usual());
}

Settings Settings::or_else(const Settings& defaults) const {
  Settings settings = *this;
  const auto fill = [&](auto... fields) {
    ((settings.*fields = settings.*fields ? settings.*fields : defaults.*fields), ...);
  };
  fill(&Settings::hidden_width, &Settings::hidden_depth, &Settings::actor_rate,
       &Settings::critic_rate, &Settings::tau, &Settings::optimism,
       &Settings::running_normalization, &Settings::progress_reward, &Settings::limit_effort,
       &Settings::gamma, &Settings::updates_per_step, &Settings::lower_updates,
       &Settings::thinning_steps, &Settings::replay_steps, &Settings::other_goal_share,
       &Settings::return_steps, &Settings::place_cells, &Settings::action_noise,
       &Settings::subgoal_noise, &Settings::random_actions, &Settings::action_penalty,
       &Settings::actor_averaging, &Settings::cross_entropy, &Settings::bearing,
       &Settings::hide_noise);
  return settings;
}

void Settings::declare_networks(OptionTable& table) {
  const Range share = Range::closed(0, 1);
  const Range rate = Range::above(0, 1);
  table.add("hold", hold,
            "The goal must be held, so success is judged at an episode's last step; auto is true "
            "where an outside environment goes on after a success with the same goal");
  table.add("hidden_width", hidden_width, Range::closed(1, 1024), "Units in each hidden layer");
  table.add("hidden_depth", hidden_depth, Range::closed(1, 8), "Hidden layers of each network");
  table.add("batch_size", batch_size, Range::closed(1, 8192), "Transitions in an update");
  table.add("actor_rate", actor_rate, rate, "Adam's step size for the actors");
  table.add("critic_rate", critic_rate, rate, "Adam's step size for the critics");
  table.add("gamma", gamma, rate, "Discount for each attempt; auto is about 1 - 1/H at each level");
  table.add("tau", tau, rate, "Rate of the target networks; at 1 there are none");
  table.add("action_penalty", action_penalty, Range::closed(0, 100),
            "Penalty on the actor's squared output before tanh");
  table.add(
      "actor_averaging", actor_averaging, rate,
      "Rate at which the evaluated and saved actor follows the trained one; 1 is no averaging");
  table.add("updates_per_step", updates_per_step, Range::closed(0, 100),
            "Updates of the top level for each primitive step");
  table.add("lower_updates", lower_updates, Range::above(0, 100),
            "Updates of each lower level for one of the top level");
  table.add("replay_steps", replay_steps, Range::closed(kFewestReplaySteps, 1 << 26),
            "The most primitive steps that replay holds; each lane rounds its share down to a "
            "power of two");
  table.add("own_view", own_view,
            "With scaled inputs, show a walker's level 0 the world from its own point of view");
  table.add("place_cells", place_cells, Range::closed(0, 4096),
            "The most inputs that tell the top level where in a plane a point lies; 0 for none");
  table.add("action_noise", action_noise, Range::closed(0, 10),
            "Deviation of the noise on actions, as a share of half their range");
  table.add("subgoal_noise", subgoal_noise, Range::closed(0, 10), "The same for subgoals");
  table.add("random_actions", random_actions, share,
            "Share of noisy choices that are uniform over their range");
}

void Settings::declare(OptionTable& table) {
  const Range share = Range::closed(0, 1);
  table.add_choice("top", top, {"auto", "network", "table"},
                   "The top level's chooser: an actor and critic as in the paper, or a table over "
                   "cells of the goal space");
  table.add("move_effector", move_effector,
            "Two levels, of which the top says where the effector should go, relative to the "
            "object; auto is true where an effector is known and top is auto");
  table.add("rival", rival,
            "Once learning stalls, give a second stack a turn, and go on with the better one; auto "
            "is true where levels and top are auto");
  table.add("cell_scale", cell_scale, Range::closed(0.01, 100),
            "The side of a table's cells, against the one derived from the task");
  table.add("max_memory", max_memory, Range::above(0, 1e6).or_none(),
            "Stop once the table needs more gigabytes than this");
  declare_networks(table);
  table.add("thinning_steps", thinning_steps, Range::closed(1, kMaxCount).or_none(),
            "After this many steps, updates thin out in proportion to 1/steps");
  table.add("shards", shards, Range::closed(1, 64),
            "Pieces of a batch that threads may take; more suit more cores and larger batches");
  table.add("sigmoid_q", sigmoid_q, "Bound Q by a sigmoid, as well as by clipping its targets");
  table.add("cross_entropy", cross_entropy,
            "Learn Q as a discounted chance of success, by cross-entropy; auto is true for one "
            "level, and for a top level that steers an effector");
  table.add("huber_limit", huber_limit, Range::above(0, 1e6).or_none(),
            "Errors of Q beyond this pull no harder, so that rare penalties do not drown the rest");
  table.add("optimism", optimism, Range::above(0, 100),
            "Weight of an error of Q where the target is higher, against 1 where it is lower");
  table.add(
      "eager_steps", eager_steps, Range::closed(0, 1e9),
      "The first steps, which get twice the updates: the networks then lag their data the most");
  table.add("updates_per_episode", updates_per_episode, Range::closed(0, 10'000),
            "Updates of the top level after each episode");
  table.add("hindsight_share", hindsight_share, share,
            "Share of transitions that are replayed with a hindsight goal");
  table.add(
      "other_goal_share", other_goal_share, share,
      "Share of the top level's transitions that are replayed with another episode's own goal");
  table.add("goal_margin", goal_margin, Range::closed(0, 0.9),
            "Where a goal is held, the outer share of its tolerance that training does not count");
  table.add("future_goals", future_goals,
            "Draw hindsight goals from later steps only; else from the whole segment, and a third "
            "from its end");
  table.add("relabel_penalties", relabel_penalties,
            "Replay penalties with hindsight goals too, and not only with their own");
  table.add("return_steps", return_steps, Range::closed(1, 100),
            "The most primitive steps that one transition of level 0 spans");
  table.add("window_share", window_share, share,
            "Share of hindsight actions cut from any stretch of steps, not only whole attempts");
  table.add("penalty_weight", penalty_weight, Range::closed(0, 100),
            "How often a penalty is replayed, against 1 for an attempt");
  table.add("cloning", cloning, share,
            "With a log, the weight of its actions against the critic's values; 1 is behaviour "
            "cloning alone");
  table.add("scaled_inputs", scaled_inputs,
            "Scale the networks' inputs, and add the way from the state to the goal");
  table.add("running_normalization", running_normalization,
            "Keep standardising the state's inputs by their mean and deviation in training");
  table.add("bearing", bearing,
            "Also show the way to the goal shrunk to a length of at most 1, and turned by the "
            "state's angles");
  table.add(
      "hide_noise", hide_noise,
      "Hide the state's numbers that were measured to be noise from every level, and not only "
      "from level 0 under a table");
  table.add("progress_reward", progress_reward,
            "Pay level 0 of a hierarchy the distance that it gains on its subgoal, in place of -1 "
            "a step; auto is true under a table, for a body that can fall");
  table.add("limit_effort", limit_effort,
            "Narrow the range of actions while falls are frequent, and widen it while they are "
            "rare; auto is true for a walker under a table");
  table.add("relative_subgoals", relative_subgoals,
            "Propose subgoals as offsets, bounded by what the level below can reach");
  table.add("paper_subgoal", paper_subgoal,
            "Add the coordinates that the paper's subgoals have, such as the ant's velocity");
  table.add("middle_horizon", middle_horizon, Range::closed(1, kMaxStepLimit),
            "Attempts in a segment of the levels between the top and level 0; auto is horizon if "
            "that is given");
  table.add("top_horizon", top_horizon, Range::closed(1, kMaxStepLimit),
            "Attempts in a segment of the top level");
}

}  // namespace hindsight::hac
