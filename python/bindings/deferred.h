#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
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

// Python ends a daemon thread that asks for the GIL too late in its exit, which aborts C++ code.
// So work in other threads is made to stop before that, and no more of it starts.
struct Exit {
  static inline std::atomic<int> calls_at_work = 0;
  static inline std::atomic<std::thread::id> leaving_thread;

  // For atexit.
  static void stop_other_threads() {
    constexpr double kMostSeconds = 30;
    leaving_thread = std::this_thread::get_id();
    const nanobind::gil_scoped_release released;
    for (const Stopwatch clock; calls_at_work > 0 && clock.seconds() < kMostSeconds;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }

  // SystemExit ends a thread without a word.
  static void raise_if_begun() {
    const std::thread::id leaving = leaving_thread;
    if (leaving == std::thread::id() || leaving == std::this_thread::get_id()) return;
    PyErr_SetNone(PyExc_SystemExit);
    throw nanobind::python_error();
  }
};

// An exception from Python comes before any that the library throws as a consequence.
template <class Body>
void without_gil(Deferred& failure, const Body& body) {
  Exit::raise_if_begun();
  ++Exit::calls_at_work;
  {
    const nanobind::gil_scoped_release released;
    failure.attempt(body);
  }
  --Exit::calls_at_work;
  failure.rethrow();
}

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
        Exit::raise_if_begun();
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
