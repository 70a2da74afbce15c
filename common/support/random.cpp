#include <cmath>

#include <hindsight/common/support/random.h>

namespace hindsight {

// Marsaglia's polar method. The second value is dropped, so that the stream has no other state.
double Random::normal() {
  while (true) {
    const double x = uniform(-1, 1);
    const double y = uniform(-1, 1);
    const double square = x * x + y * y;
    if (square > 0 && square < 1) return x * std::sqrt(-2 * std::log(square) / square);
  }
}

}  // namespace hindsight
