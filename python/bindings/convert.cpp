#include "convert.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <hindsight/hac/measure/walker.h>

namespace hindsight::python {
namespace {

using hac::Coordinate;
using hac::Interval;
using hac::Projection;
using Origin = std::span<const double>;

constexpr std::array<std::string_view, 3> kRegions = {"box", "ball", "groups"};

// The buffer protocol takes a tenth of the time of nanobind's arrays, which counts at every step.
template <class Number>
bool read_buffer(nb::handle value, std::vector<Number>& point) {
  Py_buffer view;
  if (PyObject_GetBuffer(value.ptr(), &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
    PyErr_Clear();
    return false;
  }
  const auto take = [&](const auto* data) { point.assign(data, data + view.len / view.itemsize); };
  const std::string_view format = view.format;
  const bool known = format == "f" || format == "d";
  if (format == "f") take(static_cast<const float*>(view.buf));
  if (format == "d") take(static_cast<const double*>(view.buf));
  PyBuffer_Release(&view);
  return known;
}

template <class Number>
void read_numbers(nb::handle value, std::vector<Number>& point) {
  if (read_buffer(value, point)) return;
  read_buffer(nb::module_::import_("numpy").attr("ascontiguousarray")(value, "float64"), point);
}

template <class Number>
nb::object to_array(std::span<const Number> point) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the result is a writable copy
  return nb::ndarray<nb::numpy, Number>(const_cast<Number*>(point.data()), {point.size()})
      .cast(nb::rv_policy::copy);
}

float read_figure(nb::handle value) {
  return nb::cast<std::optional<float>>(value).value_or(hac::kDerive);
}

Interval read_interval(nb::handle value, double origin) {
  if (value.is_none()) return {};
  const auto [low, high] = nb::cast<std::pair<double, double>>(value);
  return {static_cast<float>(low - origin), static_cast<float>(high - origin)};
}

std::vector<Interval> read_intervals(nb::handle values, Origin origin = {}) {
  std::vector<Interval> intervals;
  for (const nb::handle value : values) {
    intervals.push_back(read_interval(value, hac::origin_at(origin, intervals.size())));
  }
  return intervals;
}

// By way of its shortest decimal, so that 0.05 does not come back as 0.05000000074505806.
nb::object describe(float figure, double origin = 0) {
  if (std::isnan(figure)) return nb::none();
  return nb::float_(nb::str(fmt::to_string(figure).c_str())) + nb::float_(origin);
}

nb::object describe(const Interval& interval, double origin) {
  if (!interval.known()) return nb::none();
  return nb::make_tuple(describe(interval.low, origin), describe(interval.high, origin));
}

nb::list describe(const std::vector<Interval>& intervals, Origin origin = {}) {
  nb::list list;
  for (const Interval& each : intervals) {
    list.append(describe(each, hac::origin_at(origin, list.size())));
  }
  return list;
}

nb::list describe(const Projection& projection, Origin origin) {
  nb::list list;
  for (const Coordinate& coordinate : projection.coordinates) {
    nb::dict fields;
    fields["index"] = coordinate.index;
    if (coordinate.sine_index != Coordinate::kNoSine) fields["sine"] = coordinate.sine_index;
    fields["angle"] = coordinate.angle;
    fields["location"] = coordinate.location;
    fields["tolerance"] = describe(coordinate.tolerance);
    fields["bounds"] = describe(coordinate.bounds, hac::origin_at(origin, coordinate.index));
    fields["speed"] = describe(coordinate.speed);
    if (coordinate.turn != Coordinate::kRadiansInTurn) fields["turn"] = describe(coordinate.turn);
    if (coordinate.group != Coordinate::kAlone) fields["group"] = coordinate.group;
    fields["power"] = describe(coordinate.power);
    list.append(fields);
  }
  return list;
}

nb::object describe(const hac::Heading& heading) {
  if (!heading.known()) return nb::none();
  nb::dict fields;
  fields["position"] = heading.position;
  fields["orientation"] = heading.orientation;
  fields["velocity"] = heading.velocity;
  return fields;
}

nb::object describe(const hac::Task::Handling& handling) {
  nb::dict fields;
  fields["object_lies_still"] = handling.object_lies_still;
  fields["contact"] = describe(handling.contact);
  fields["speed"] = describe(handling.speed);
  fields["tool_actions"] = handling.tool_actions;
  fields["still"] = handling.still;
  return fields;
}

hac::Task::Handling read_handling(nb::handle handling) {
  return {.object_lies_still = nb::cast<bool>(handling.attr("object_lies_still")),
          .contact = read_figure(handling.attr("contact")),
          .speed = read_figure(handling.attr("speed")),
          .tool_actions = nb::cast<std::vector<int>>(handling.attr("tool_actions")),
          .still = nb::cast<std::vector<int>>(handling.attr("still"))};
}

}  // namespace

void read(nb::handle value, Vector& point) { read_numbers(value, point); }
void read(nb::handle value, hac::Numbers& point) { read_numbers(value, point); }

void read(nb::handle value, int& point) {
  const nb::object index = nb::steal(PyNumber_Index(value.ptr()));
  if (!index.is_valid()) throw nb::python_error();
  if (!nb::try_cast(index, point)) throw nb::value_error("a state, goal or action is too large");
}

nb::object to_python(std::span<const float> point) { return to_array(point); }
nb::object to_python(std::span<const double> point) { return to_array(point); }

Projection read_projection(nb::handle coordinates, nb::handle region, Origin origin) {
  Projection projection;
  const auto* named = std::ranges::find(kRegions, nb::cast<std::string>(region));
  if (named == kRegions.end()) throw nb::value_error("no such region");
  projection.region = static_cast<Projection::Region>(named - kRegions.begin());
  for (const nb::handle each : coordinates) {
    const int index = nb::cast<int>(each.attr("index"));
    projection.coordinates.push_back(
        {.index = index,
         .tolerance = read_figure(each.attr("tolerance")),
         .angle = nb::cast<bool>(each.attr("angle")),
         .sine_index =
             nb::cast<std::optional<int>>(each.attr("sine")).value_or(Coordinate::kNoSine),
         .location = nb::cast<bool>(each.attr("location")),
         .bounds = read_interval(each.attr("bounds"), hac::origin_at(origin, index)),
         .speed = read_figure(each.attr("speed")),
         .turn = nb::cast<float>(each.attr("turn")),
         .group = nb::cast<std::optional<int>>(each.attr("group")).value_or(Coordinate::kAlone),
         .power = nb::cast<float>(each.attr("power"))});
  }
  return projection;
}

hac::Task read_task(nb::handle description) {
  const auto origin = nb::cast<hac::Numbers>(description.attr("origin"));
  const nb::object region = description.attr("region");
  hac::Task task;
  task.step_limit = nb::cast<int>(description.attr("step_limit"));
  task.costly = nb::cast<bool>(description.attr("costly"));
  task.state_size = nb::cast<int>(description.attr("state_size"));
  task.action_bounds = read_intervals(description.attr("action_bounds"));
  task.state_bounds = read_intervals(description.attr("state_bounds"), origin);
  task.goal = read_projection(description.attr("projection"), region, origin);
  for (const nb::handle each : description.attr("quaternions")) {
    const auto [first, either_sign] = nb::cast<std::pair<int, bool>>(each);
    task.goal.quaternions.push_back({first, either_sign});
  }
  for (const nb::handle each : description.attr("categories")) {
    const auto [index, count, first] = nb::cast<std::tuple<int, int, int>>(each);
    task.categories.push_back({index, count, first});
  }
  task.goal_moves = nb::cast<bool>(description.attr("goal_moves"));
  for (const nb::handle each : description.attr("switches")) {
    task.switches.push_back({nb::cast<int>(each[0]), nb::cast<float>(each[1])});
  }
  task.has_context = nb::cast<bool>(description.attr("has_context"));
  task.discrete_actions = nb::cast<bool>(description.attr("discrete_actions"));
  task.subgoal = read_projection(description.attr("subgoal"), region, origin);
  task.set_origin(origin);
  task.format.keys = nb::cast<std::string>(description.attr("layout").attr("to_text")());
  for (const nb::handle angle : description.attr("angles")) {
    task.angles.push_back({nb::cast<int>(angle[0]), nb::cast<int>(angle[1])});
  }
  task.distractions = nb::cast<std::vector<int>>(description.attr("distractions"));
  task.goes_on = nb::cast<std::optional<bool>>(description.attr("goes_on"));
  task.effector = nb::cast<std::vector<int>>(description.attr("effector"));
  task.may_move_object = nb::cast<bool>(description.attr("may_move_object"));
  task.handling = read_handling(description.attr("handling"));
  task.may_be_walker = nb::cast<bool>(description.attr("may_be_walker"));
  if (const nb::object heading = description.attr("heading"); !heading.is_none()) {
    const auto index = [&](const char* name) { return nb::cast<int>(heading.attr(name)); };
    task.heading = {index("position"), index("orientation"), index("velocity")};
    hac::mark_location(task);
  }
  return task;
}

hac::Assumptions read_assumptions(nb::handle description) {
  const auto holds = [&](const char* name) { return nb::cast<bool>(description.attr(name)); };
  std::optional<hac::Criterion> criterion;
  if (const nb::object given = description.attr("criterion"); !given.is_none()) {
    const auto [oracle, threshold, above] = nb::cast<std::tuple<std::string, double, bool>>(given);
    criterion = {oracle, threshold, above};
  }
  return {.observation_size = nb::cast<int>(description.attr("observation_size")),
          .flagged = !description.attr("success_key").is_none(),
          .strict = holds("strict"),
          .holds_achieved_goal = holds("holds_achieved_goal"),
          .ends_by_step_limit = holds("ends_by_step_limit"),
          .criterion = criterion};
}

nb::dict describe(const hac::Task& task) {
  const Origin origin = task.format.state_origin;
  nb::dict fields;
  fields["step_limit"] = task.step_limit;
  fields["state_size"] = task.state_size;
  fields["action_bounds"] = describe(task.action_bounds);
  fields["state_bounds"] = describe(task.state_bounds, origin);
  fields["projection"] = describe(task.goal, origin);
  fields["subgoal"] = describe(task.subgoal, origin);
  fields["region"] = kRegions.at(static_cast<int>(task.goal.region));
  nb::list quaternions;
  for (const auto& [first, either_sign] : task.goal.quaternions) {
    quaternions.append(nb::make_tuple(first, either_sign));
  }
  fields["quaternions"] = quaternions;
  fields["goal_moves"] = task.goal_moves;
  nb::list switches;
  for (const auto& [index, rest] : task.switches) switches.append(nb::make_tuple(index, rest));
  fields["switches"] = switches;
  fields["has_context"] = task.has_context;
  fields["heading"] = describe(task.heading);
  nb::list angles;
  for (const hac::Angle& angle : task.angles)
    angles.append(std::vector{angle.index, angle.partner});
  fields["angles"] = angles;
  fields["distractions"] = task.distractions;
  fields["goes_on"] = task.goes_on;
  fields["effector"] = task.effector;
  fields["handling"] = describe(task.handling);
  fields["origin"] = task.format.state_origin;
  return fields;
}

nb::dict describe(const hac::Assumptions& assumptions) {
  nb::dict fields;
  fields["strict"] = assumptions.strict;
  fields["holds_achieved_goal"] = assumptions.holds_achieved_goal;
  fields["ends_by_step_limit"] = assumptions.ends_by_step_limit;
  if (const auto& criterion = assumptions.criterion) {
    fields["criterion"] = nb::make_tuple(criterion->oracle, criterion->threshold, criterion->above);
  }
  return fields;
}

}  // namespace hindsight::python
