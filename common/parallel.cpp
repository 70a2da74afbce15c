#include <algorithm>

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <hindsight/common/parallel.h>

namespace hindsight {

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
  arena_->execute([&] {
    tbb::parallel_for(
        0, count, [&](int index) { call(body, index); }, tbb::simple_partitioner());
  });
}

}  // namespace hindsight
