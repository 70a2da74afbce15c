#include <cstdlib>
#include <string>

#include <hindsight/common/support/error.h>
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
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("bmi") && avx2_kernels() != nullptr) {
    return &avx512::kKernels;
  }
#endif
  return nullptr;
}

const Kernels& kernels() {
  static const Kernels* const chosen = [] {
    const char* variable = std::getenv("HINDSIGHT_KERNELS");
    const std::string limit = variable != nullptr && *variable != 0 ? variable : "avx512";
    if (limit != "baseline" && limit != "avx2" && limit != "avx512") {
      throw InputError("HINDSIGHT_KERNELS is '" + limit + "'; expected baseline, avx2 or avx512");
    }
    if (limit == "avx512" && avx512_kernels() != nullptr) return avx512_kernels();
    if (limit != "baseline" && avx2_kernels() != nullptr) return avx2_kernels();
    return &baseline_kernels();
  }();
  return *chosen;
}

}  // namespace hindsight::nn
