#include <cstdlib>
#include <string_view>

#include <hindsight/hac/nn/kernels.h>

namespace hindsight::nn {

extern const Kernels kBaselineKernels;
extern const Kernels kAvx2Kernels;

const Kernels& baseline_kernels() { return kBaselineKernels; }

const Kernels* avx2_kernels() {
#ifdef HINDSIGHT_HAS_AVX2_KERNELS
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return &kAvx2Kernels;
#endif
  return nullptr;
}

const Kernels& kernels() {
  static const Kernels& chosen = []() -> const Kernels& {
    const char* wanted = std::getenv("HINDSIGHT_KERNELS");
    const bool baseline = wanted != nullptr && std::string_view(wanted) == kBaselineKernels.name;
    return baseline || avx2_kernels() == nullptr ? kBaselineKernels : *avx2_kernels();
  }();
  return chosen;
}

}  // namespace hindsight::nn
