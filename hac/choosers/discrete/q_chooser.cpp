#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include <hindsight/common/support/error.h>
#include <hindsight/hac/choosers/discrete/q_chooser.h>
#include <hindsight/hac/choosers/network_chooser.h>
#include <hindsight/hac/nn/denormals.h>
#include <hindsight/hac/plan/plan.h>

namespace hindsight::hac {
namespace {

constexpr double kFewChoices = 5;
constexpr double kLongestLag = 10;
constexpr unsigned kUnitsPerChoice = 3;
constexpr int kNarrowest = 64;
constexpr int kWidest = 256;

nn::Mlp untrained(const Plan& plan, int outputs) {
  std::vector<int> sizes(*plan.settings.hidden_depth + 2, *plan.settings.hidden_width);
  sizes.front() = plan.space.levels[0].view.size();
  sizes.back() = outputs;
  Random weights(plan.options.seed, Purpose::kWeights);
  return {std::move(sizes), weights};
}

}  // namespace

// The highest of many values is too high by their errors, so with more choices the network is wider
// and learns more slowly. Returns are one step long, since a wrong choice undoes a right one.
// With a third hidden layer, 40 bits take ten times the steps.
Settings QChooser::defaults(const Task& task, const Settings& usual) {
  if (!task.discrete_actions) return usual;
  const ChoiceRange range = ChoiceRange::within(task.action_bounds);
  const unsigned choices = ActionHeads(range).outputs() - 1;
  const double lag = std::clamp(choices / kFewChoices, 1.0, kLongestLag);
  return Settings{.hidden_width = std::clamp<int>(std::bit_ceil(kUnitsPerChoice * choices),
                                                  kNarrowest, kWidest),
                  .hidden_depth = 2,
                  .critic_rate = 3e-3 / std::sqrt(lag),
                  .tau = 0.2 / lag,
                  .return_steps = 1,
                  .place_cells = 0,
                  .random_actions = 0.4}
      .or_else(usual);
}

QChooser::QChooser(const Seat& seat, std::unique_ptr<Sampler> sampler)
    : seat_(seat),
      sampler_(std::move(sampler)),
      random_(seat.plan.options.seed, Purpose::kReplay),
      heads_(seat.plan.space.levels[0].choices),
      network_(untrained(seat.plan, heads_.outputs())),
      target_(network_),
      average_(network_),
      adam_(network_, static_cast<float>(*seat.plan.settings.critic_rate)),
      runner_(0, network_, {.uniform_share = *seat.plan.settings.random_actions}),
      batch_(ActorCritic::Batch::of(seat.plan.settings.batch_size, network_.inputs(),
                                    seat.plan.space.action_size())),
      workspace_(network_, seat.plan.settings.batch_size),
      next_actions_(batch_.actions.size()),
      targets_(batch_.rewards.size()),
      gradient_(batch_.rewards.size() * network_.outputs()) {}

void QChooser::act(std::span<const Decision<Vector>> decisions) {
  runner_.act(seat_.plan.space, network_, decisions);
}

std::unique_ptr<Actor> QChooser::actor() const {
  return std::make_unique<NetworkActor>(0, average_);
}

void QChooser::update(int count) {
  const std::span<const Replay> stores = sampler_->usable(seat_.replays);
  for (int done = 0; done < count && sampler_->ready(stores); ++done) {
    sampler_->fill(stores, random_, batch_);
    find_targets();
    step_toward_targets();
  }
  average_.move_toward(network_, *seat_.plan.settings.actor_averaging);
}

// The network picks the next action and its lagging copy values it, so that their errors do not add
// up to optimism.
void QChooser::find_targets() {
  const nn::FlushDenormals flush;
  const std::size_t size = network_.outputs();
  auto outputs = network_.forward(batch_.next_inputs, workspace_);
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    heads_.choose(outputs.subspan(i * size, size), batch_.column(next_actions_, i));
  }
  outputs = target_.forward(batch_.next_inputs, workspace_);
  const float lowest = seat_.plan.space.levels[0].valuation.lowest;
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const float next =
        heads_.value(outputs.subspan(i * size, size), batch_.column(next_actions_, i));
    targets_[i] = std::clamp(batch_.rewards[i] + batch_.discounts[i] * next, lowest,
                             sampler_->highest_value());
  }
}

void QChooser::step_toward_targets() {
  const nn::FlushDenormals flush;
  const Settings& settings = seat_.plan.settings;
  const std::size_t size = network_.outputs();
  const auto outputs = network_.forward(batch_.inputs, workspace_);
  for (std::size_t i = 0; i < targets_.size(); ++i) {
    const auto action = batch_.column(batch_.actions, i);
    const double q = heads_.value(outputs.subspan(i * size, size), action);
    const double error = q - targets_[i];
    const double pull = std::clamp(error, -settings.huber_limit, settings.huber_limit) *
                        (error < 0 ? *settings.optimism : 1);
    heads_.gradient(action, 2 * pull / settings.batch_size, batch_.column(gradient_, i));
    totals_ = {totals_.samples + 1, totals_.squared_error + error * error,
               std::min(totals_.lowest_q, q), std::max(totals_.highest_q, q)};
  }
  if (!std::isfinite(totals_.squared_error)) {
    throw DivergenceError(
        "level 0 diverged: its loss is no longer finite. Try a lower critic_rate");
  }
  network_.backward(gradient_, workspace_, adam_.gradient());
  adam_.step(network_, &target_, static_cast<float>(*settings.tau));
}

float QChooser::value(const Vector& state, const Vector& goal) {
  Vector input(average_.inputs());
  Vector action(seat_.plan.space.action_size());
  seat_.plan.space.encode(0, state, goal, input);
  const auto outputs = average_.forward(input, workspace_);
  heads_.choose(outputs, action);
  return heads_.value(outputs, action);
}

void QChooser::take_progress(LevelProgress& progress) {
  if (totals_.samples == 0) return;
  progress.critic_loss = totals_.squared_error / totals_.samples;
  progress.lowest_q = totals_.lowest_q;
  progress.highest_q = totals_.highest_q;
  totals_ = {};
}

void QChooser::serialize(const Archive& archive) {
  network_.serialize(archive.group("q"));
  target_.serialize(archive.group("q.target"));
  adam_.serialize(archive.group("q.adam"));
  average_.serialize(archive.group("average_actor"));
  archive.value("random", random_);
  archive.value("totals", totals_);
}

std::unique_ptr<Chooser> q_network(const Seat& seat) {
  return std::make_unique<QChooser>(seat, usual_sampler(seat));
}

}  // namespace hindsight::hac
