#include <algorithm>
#include <atomic>
#include <tuple>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <pthread.h>

#include <hindsight/common/support/parallel.h>

#ifdef HINDSIGHT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace hindsight {
namespace {

// ThreadSanitizer cannot see inside oneTBB, so it is told of each hand-over: what came before a
// give() happens before what follows a later take(). Pieces stay unordered among themselves.
struct Handover {
#ifdef HINDSIGHT_THREAD_SANITIZER
  void give() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void give() {}
  void take() {}
#endif
};

// oneTBB's threads do not survive a fork, and its locks may be held for ever. So a child of a
// process that has used them leaves it alone, and works on one thread.
std::atomic<bool> threads_are_lost = false;

}  // namespace

int available_cores() { return tbb::info::default_concurrency(); }

struct Workers::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Workers::Workers(int threads) : threads_(threads > 1 ? std::min(threads, available_cores()) : 1) {
  if (threads_ == 1 || threads_are_lost) return;
  [[maybe_unused]] static const int registered =
      ::pthread_atfork(nullptr, nullptr, [] { threads_are_lost = true; });
  arena_ = std::make_unique<Arena>(threads_);
}

Workers::Workers(Workers&&) noexcept = default;
Workers& Workers::operator=(Workers&&) noexcept = default;

Workers::~Workers() {
  if (threads_are_lost) std::ignore = arena_.release();
}

void Workers::spread(int count, const void* body, void (*call)(const void*, int)) {
  if (threads_are_lost) {
    for (int index = 0; index < count; ++index) call(body, index);
    return;
  }
  Handover work;
  Handover results;
  const auto piece = [&](int index) {
    work.take();
    call(body, index);
    results.give();
  };
  work.give();
  arena_->execute([&] { tbb::parallel_for(0, count, piece, tbb::simple_partitioner()); });
  results.take();
}

void Workers::overlap(const std::function<void()>& here, const std::function<void()>& aside) {
  if (threads_ == 1 || threads_are_lost) {
    here();
    return aside();
  }
  Handover work;
  Handover results;
  work.give();
  arena_->execute([&] {
    tbb::task_group group;
    group.run([&] {
      work.take();
      aside();
      results.give();
    });
    here();
    group.wait();
  });
  results.take();
}

}  // namespace hindsight
