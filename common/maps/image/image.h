#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hindsight {

// The shades of an image, in rows from the top.
struct Image {
  static constexpr std::int64_t kMaxPixels = 5000 * 5000;
  static constexpr float kTransparent = -1;

  int width = 0;
  int height = 0;
  // From 0 for black to 255 for white; the mean of a colour's channels. kTransparent unless opaque.
  std::vector<float> shades;
};

// By their first bytes: PNG, or any of the Netpbm formats.
bool is_image(std::string_view bytes);

// PNG, or PGM in binary or ASCII. A size past the limit is refused before any pixel is read.
Image decode_image(std::string_view bytes);

}  // namespace hindsight
