#pragma once

#include <span>

#include <nanobind/nanobind.h>

#include <hindsight/common/hierarchy/hierarchy.h>
#include <hindsight/hac/task.h>

// Between Python's values and the library's. All of it needs the GIL.
namespace hindsight::python {

namespace nb = nanobind;

// From any array or sequence of numbers, flattened.
void read(nb::handle value, Vector& point);
// From any integer, NumPy's too.
void read(nb::handle value, int& point);

// A new float32 array, or an int.
nb::object to_python(std::span<const float> point);
inline nb::object to_python(int point) { return nb::int_(point); }

// From a sequence of hindsight.Coordinate, and "ball" or "box".
hac::Projection read_projection(nb::handle coordinates, nb::handle region);

// From a hindsight.ContinuousTask, and back to those fields that an agent may fill in.
hac::Task read_task(nb::handle description);
nb::dict describe(const hac::Task& task);

}  // namespace hindsight::python
