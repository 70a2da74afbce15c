#include "convert.h"

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <hindsight/hac/measure/walker.h>

namespace hindsight::python {
namespace {

using hac::Coordinate;
using hac::Interval;
using hac::Projection;

// The buffer protocol takes a tenth of the time of nanobind's arrays, which counts at every step.
bool read_buffer(nb::handle value, Vector& point) {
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

float read_figure(nb::handle value) {
  return nb::cast<std::optional<float>>(value).value_or(hac::kDerive);
}

Interval read_interval(nb::handle value) {
  if (value.is_none()) return {};
  const auto [low, high] = nb::cast<std::pair<float, float>>(value);
  return {low, high};
}

std::vector<Interval> read_intervals(nb::handle values) {
  std::vector<Interval> intervals;
  for (const nb::handle value : values) intervals.push_back(read_interval(value));
  return intervals;
}

// By way of its shortest decimal, so that 0.05 does not come back as 0.05000000074505806.
nb::object describe(float figure) {
  if (std::isnan(figure)) return nb::none();
  return nb::float_(nb::str(fmt::to_string(figure).c_str()));
}

nb::object describe(const Interval& interval) {
  return interval.known() ? nb::cast(std::pair(describe(interval.low), describe(interval.high)))
                          : nb::none();
}

nb::object describe(const Coordinate& coordinate) {
  nb::dict fields;
  fields["index"] = coordinate.index;
  if (coordinate.sine_index != Coordinate::kNoSine) fields["sine"] = coordinate.sine_index;
  fields["angle"] = coordinate.angle;
  fields["location"] = coordinate.location;
  fields["tolerance"] = describe(coordinate.tolerance);
  fields["bounds"] = describe(coordinate.bounds);
  fields["speed"] = describe(coordinate.speed);
  return fields;
}

nb::object describe(const hac::Heading& heading) {
  if (!heading.known()) return nb::none();
  nb::dict fields;
  fields["position"] = heading.position;
  fields["orientation"] = heading.orientation;
  fields["velocity"] = heading.velocity;
  return fields;
}

template <class Item>
nb::list describe(const std::vector<Item>& items) {
  nb::list list;
  for (const Item& item : items) list.append(describe(item));
  return list;
}

}  // namespace

void read(nb::handle value, Vector& point) {
  if (read_buffer(value, point)) return;
  read_buffer(nb::module_::import_("numpy").attr("ascontiguousarray")(value, "float32"), point);
}

void read(nb::handle value, int& point) {
  const nb::object index = nb::steal(PyNumber_Index(value.ptr()));
  if (!index.is_valid()) throw nb::python_error();
  if (!nb::try_cast(index, point)) throw nb::value_error("a state, goal or action is too large");
}

nb::object to_python(std::span<const float> point) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the result is a writable copy
  return nb::ndarray<nb::numpy, float>(const_cast<float*>(point.data()), {point.size()})
      .cast(nb::rv_policy::copy);
}

Projection read_projection(nb::handle coordinates, nb::handle region) {
  Projection projection;
  if (nb::cast<std::string>(region) == "ball") projection.region = Projection::Region::kBall;
  for (const nb::handle each : coordinates) {
    projection.coordinates.push_back(
        {.index = nb::cast<int>(each.attr("index")),
         .tolerance = read_figure(each.attr("tolerance")),
         .angle = nb::cast<bool>(each.attr("angle")),
         .sine_index =
             nb::cast<std::optional<int>>(each.attr("sine")).value_or(Coordinate::kNoSine),
         .location = nb::cast<bool>(each.attr("location")),
         .bounds = read_interval(each.attr("bounds")),
         .speed = read_figure(each.attr("speed"))});
  }
  return projection;
}

hac::Task read_task(nb::handle description) {
  hac::Task task;
  task.step_limit = nb::cast<int>(description.attr("step_limit"));
  task.state_size = nb::cast<int>(description.attr("state_size"));
  task.action_bounds = read_intervals(description.attr("action_bounds"));
  task.state_bounds = read_intervals(description.attr("state_bounds"));
  task.goal = read_projection(description.attr("projection"), description.attr("region"));
  task.subgoal = read_projection(description.attr("subgoal"), description.attr("region"));
  if (const nb::object heading = description.attr("heading"); !heading.is_none()) {
    const auto index = [&](const char* name) { return nb::cast<int>(heading.attr(name)); };
    task.heading = {index("position"), index("orientation"), index("velocity")};
    hac::mark_location(task);
  }
  return task;
}

nb::dict describe(const hac::Task& task) {
  nb::dict fields;
  fields["state_size"] = task.state_size;
  fields["action_bounds"] = describe(task.action_bounds);
  fields["state_bounds"] = describe(task.state_bounds);
  fields["projection"] = describe(task.goal.coordinates);
  fields["subgoal"] = describe(task.subgoal.coordinates);
  fields["heading"] = describe(task.heading);
  fields["region"] = task.goal.region == Projection::Region::kBall ? "ball" : "box";
  return fields;
}

}  // namespace hindsight::python
