#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <hindsight/app/report/scene.h>

namespace hindsight::app {

// An area cut into equal pixels, numbered row by row from its least x and y.
struct Raster {
  Rectangle area;
  int columns = 0;
  int rows = 0;

  int size() const { return columns * rows; }

  std::array<float, 2> centre(int pixel) const {
    const int row = pixel / columns;
    return {area.left + (pixel % columns + 0.5F) * area.width() / columns,
            area.bottom + (row + 0.5F) * area.height() / rows};
  }

  // The nearest pixel, also from outside the area.
  int pixel(float x, float y) const {
    return below(row_at(y), rows - 1) * columns + below(column_at(x), columns - 1);
  }

  // Visits the pixels whose centres lie in `shape`.
  template <class Visit>
  void cover(const Rectangle& shape, Visit visit) const {
    const int left = below(column_at(shape.left) + 0.5F, columns);
    const int right = below(column_at(shape.right) + 0.5F, columns);
    const int top = below(row_at(shape.top) + 0.5F, rows);
    for (int row = below(row_at(shape.bottom) + 0.5F, rows); row < top; ++row) {
      for (int column = left; column < right; ++column) visit(row * columns + column);
    }
  }

 private:
  float column_at(float x) const { return (x - area.left) * columns / area.width(); }
  float row_at(float y) const { return (y - area.bottom) * rows / area.height(); }

  // Rounds down into [0, most]; NaN gives 0.
  static int below(float value, int most) {
    return static_cast<int>(std::min(std::fmax(value, 0.0F), static_cast<float>(most)));
  }
};

}  // namespace hindsight::app
