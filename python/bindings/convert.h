#pragma once

#include <span>

#include <nanobind/nanobind.h>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/hac/measure/step_checker.h>
#include <hindsight/hac/task.h>

// Between Python's values and the library's. All of it needs the GIL.
namespace hindsight::python {

namespace nb = nanobind;

// From any array or sequence of numbers, flattened.
void read(nb::handle value, Vector& point);
void read(nb::handle value, hac::Numbers& point);
// From any integer, NumPy's too.
void read(nb::handle value, int& point);

// A new array of the same type, or an int.
nb::object to_python(std::span<const double> point);
nb::object to_python(std::span<const float> point);
inline nb::object to_python(int point) { return nb::int_(point); }

// From a sequence of hindsight.Coordinate, and a region's name. Bounds are moved to `origin`.
hac::Projection read_projection(nb::handle coordinates, nb::handle region,
                                std::span<const double> origin = {});

// From a hindsight.ContinuousTask, and back to those fields that measuring may fill in. Python's
// bounds are in the world's own numbers, and the library's count from the task's origin.
hac::Task read_task(nb::handle description);
hac::Assumptions read_assumptions(nb::handle description);
nb::dict describe(const hac::Task& task);
nb::dict describe(const hac::Assumptions& assumptions);

}  // namespace hindsight::python
