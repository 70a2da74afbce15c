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

const Kernels& baseline_kernels() { return baseline::kKernels; }

const Kernels* avx2_kernels() {
#ifdef HINDSIGHT_HAS_AVX2_KERNELS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return &avx2::kKernels;
#endif
  return nullptr;
}

const Kernels& kernels() {
  static const Kernels& chosen = []() -> const Kernels& {
    const char* wanted = std::getenv("HINDSIGHT_KERNELS");
    const bool forced = wanted != nullptr && std::string_view(wanted) == baseline::kKernels.name;
    return forced || avx2_kernels() == nullptr ? baseline::kKernels : *avx2_kernels();
  }();
  return chosen;
}

}  // namespace hindsight::nn
