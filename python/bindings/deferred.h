#pragma once

#include <exception>
#include <utility>

#include <nanobind/nanobind.h>

#include <hindsight/common/support/stopwatch.h>

namespace hindsight::python {

// An exception from Python code, kept until the library has come to a point where it can stop
// with the agent in one piece.
class Deferred {
 public:
  bool pending() const { return static_cast<bool>(exception_); }

  // Keeps the first exception of all the calls.
  template <class Body>
  void attempt(const Body& body) {
    try {
      body();
    } catch (...) {
      if (!exception_) exception_ = std::current_exception();
    }
  }

  void rethrow() {
    if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
  }

 private:
  std::exception_ptr exception_;
};

// Lets Python's signal handlers run while the library works without the GIL.
class Signals {
 public:
  explicit Signals(Deferred& failure) : failure_(&failure) {}

  // Whether a handler, or anything else, has raised. `also` runs when the handlers do.
  template <class Also = void (*)()>
  bool poll(const Also& also = [] {}) {
    // Taking the GIL from a busy thread costs milliseconds.
    constexpr double kSecondsBetweenPolls = 0.05;
    if (clock_.seconds() >= kSecondsBetweenPolls) {
      const nanobind::gil_scoped_acquire gil;
      failure_->attempt([&also] {
        if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
        also();
      });
      clock_ = {};
    }
    return failure_->pending();
  }

 private:
  Deferred* failure_;
  Stopwatch clock_;
};

}  // namespace hindsight::python
