#include <cmath>
#include <optional>

#include <fmt/format.h>

#include <hindsight/hac/logs/chart.h>
#include <hindsight/hac/logs/findings.h>
#include <hindsight/hac/logs/lessons.h>
#include <hindsight/hac/logs/retell.h>
#include <hindsight/hac/table/table_chooser.h>

namespace hindsight::hac {
namespace {

// The root mean square over the action's numbers, each as a share of half its range.
std::optional<double> held_out_error(const Stack& stack) {
  const Space& space = stack.space();
  Policy policy = stack.policy();
  Vector action;
  double squares = 0;
  double count = 0;
  for (const PastEpisode& episode : stack.plan().lessons->held_out) {
    retell(space, episode, [&](const Record<Vector>& step) {
      if (step.level > 0) return;
      const Decision<Vector> decision{&step.state, &step.goal, &action};
      policy.act(0, std::span(&decision, 1));
      for (std::size_t i = 0; i < action.size(); ++i, ++count) {
        const double error = (action[i] - step.proposed[i]) / space.levels[0].choices.radius[i];
        squares += error * error;
      }
    });
  }
  return count > 0 ? std::optional(std::sqrt(squares / count)) : std::nullopt;
}

}  // namespace

void add_findings(const Stack& stack, Summary& summary) {
  summary.held_out_error = held_out_error(stack);
  summary.message = summary.held_out_error
                        ? fmt::format(
                              "On held-out steps, its actions differ from the log's by "
                              "{:.2f} of half their range.",
                              *summary.held_out_error)
                        : "The log is too short to hold out any of it.";
  const auto* table = dynamic_cast<const TableChooser*>(&stack.top());
  if (table == nullptr) return;
  const auto [cells, connected] = coverage(table->atlas());
  summary.cells = cells;
  summary.connected_share = static_cast<double>(connected) / cells;
  summary.message += fmt::format(" The log visits {} cells, and ", cells);
  summary.message +=
      connected == cells
          ? "connects them all."
          : fmt::format("connects only {} of them; no route joins those to the rest.", connected);
}

}  // namespace hindsight::hac
