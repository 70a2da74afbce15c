#include <algorithm>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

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

}  // namespace

int available_cores() { return tbb::info::default_concurrency(); }

struct Workers::Arena : tbb::task_arena {
  using tbb::task_arena::task_arena;
};

Workers::Workers(int threads) : threads_(threads > 1 ? std::min(threads, available_cores()) : 1) {
  if (threads_ > 1) arena_ = std::make_unique<Arena>(threads_);
}

Workers::Workers(Workers&&) noexcept = default;
Workers& Workers::operator=(Workers&&) noexcept = default;
Workers::~Workers() = default;

void Workers::spread(int count, const void* body, void (*call)(const void*, int)) {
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

}  // namespace hindsight
