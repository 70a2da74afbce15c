#include <cstdlib>
#include <string_view>

#include <hindsight/hac/nn/kernels.h>

namespace hindsight::nn {

namespace baseline {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}
namespace avx512 {
extern const Kernels kKernels;
}

const Kernels& baseline_kernels() { return baseline::kKernels; }

const Kernels* avx2_kernels() {
#ifdef HINDSIGHT_X86_KERNELS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return &avx2::kKernels;
#endif
  return nullptr;
}

const Kernels* avx512_kernels() {
#ifdef HINDSIGHT_X86_KERNELS
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return &avx512::kKernels;
#endif
  return nullptr;
}

const Kernels& kernels() {
  static const Kernels* const chosen = [] {
    const char* wanted = std::getenv("HINDSIGHT_KERNELS");
    const Kernels* best = nullptr;
    for (const Kernels* build : {&baseline_kernels(), avx2_kernels(), avx512_kernels()}) {
      if (build == nullptr) continue;
      best = build;
      if (wanted != nullptr && std::string_view(wanted) == build->name) break;
    }
    return best;
  }();
  return *chosen;
}

}  // namespace hindsight::nn
