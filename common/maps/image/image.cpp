#include <algorithm>
#include <cctype>
#include <limits>
#include <sstream>
#include <string>

#include <fmt/format.h>
#include <png.h>

#include <hindsight/common/maps/image/image.h>
#include <hindsight/common/support/error.h>

namespace hindsight {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG";

Image blank_image(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1 || width > Image::kMaxPixels / height) {
    throw InputError(fmt::format("the image has {} x {} pixels; expected from 1 to {} in all",
                                 width, height, Image::kMaxPixels));
  }
  Image image{static_cast<int>(width), static_cast<int>(height)};
  image.shades.reserve(width * height);
  return image;
}

// libpng's simplified interface would correct for gamma, and so move shades across thresholds.
class PngReader {
 public:
  PngReader() = default;
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Image read(std::string_view bytes) {
    png_set_read_fn(png_, &bytes, take);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // such as packed text
    png_read_info(png_, info_);
    Image image = blank_image(png_get_image_width(png_, info_), png_get_image_height(png_, info_));

    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
    std::vector<png_byte> rgba(4 * image.width * image.height);
    std::vector<png_bytep> rows(image.height);
    for (int y = 0; y < image.height; ++y) rows[y] = &rgba[4 * image.width * y];
    png_read_image(png_, rows.data());
    for (auto pixel = rgba.begin(); pixel != rgba.end(); pixel += 4) {
      const float mean = static_cast<float>(pixel[0] + pixel[1] + pixel[2]) / 3;
      image.shades.push_back(pixel[3] == 0xFF ? mean : Image::kTransparent);
    }
    return image;
  }

 private:
  static void take(png_structp png, png_bytep into, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < count) png_error(png, "it ends early");
    std::copy_n(rest.begin(), count, into);
    rest.remove_prefix(count);
  }

  [[noreturn]] static void refuse(png_structp /*png*/, png_const_charp cause) {
    throw InputError(fmt::format("the PNG image is damaged: {}", cause));
  }

  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, refuse,
                                            [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

// Netpbm's own library ends the process on an error, unless state is changed for all its users.
Image decode_pgm(std::string_view bytes) {
  const bool ascii = bytes[1] == '2';
  std::istringstream stream{std::string(bytes.substr(2))};
  const auto number = [&stream] {
    while ((stream >> std::ws).peek() == '#') {
      stream.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    std::int64_t value = -1;
    return stream >> value ? value : -1;
  };
  const std::int64_t width = number();
  const std::int64_t height = number();
  const std::int64_t white = number();
  if (white < 1 || white > 0xFFFF || std::isspace(stream.get()) == 0) {
    throw InputError("the PGM image's header needs a width, a height and a white of 1 to 65535");
  }
  Image image = blank_image(width, height);
  const auto sample = [&]() -> std::int64_t {
    if (ascii) return number();
    const int high = white > 0xFF ? stream.get() : 0;
    const int low = stream.get();
    return stream ? 0x100 * high + low : -1;
  };
  for (std::int64_t pixel = 0; pixel < width * height; ++pixel) {
    const std::int64_t value = sample();
    if (value < 0 || value > white) {
      throw InputError(
          fmt::format("pixel {} of the PGM image's {} x {} is missing, or not from 0 to {}",
                      pixel + 1, width, height, white));
    }
    image.shades.push_back(static_cast<float>(255 * value) / static_cast<float>(white));
  }
  // Such as after a copy that took it for text, which shifts the pixels.
  if (!(stream >> std::ws).eof())
    throw InputError("the PGM image has more pixels than its header says");
  return image;
}

}  // namespace

bool is_image(std::string_view bytes) {
  return bytes.starts_with(kPngSignature) ||
         (bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '7' &&
          std::isspace(static_cast<unsigned char>(bytes[2])) != 0);
}

Image decode_image(std::string_view bytes) {
  if (bytes.starts_with(kPngSignature)) return PngReader().read(bytes);
  if (bytes.starts_with("P2") || bytes.starts_with("P5")) return decode_pgm(bytes);
  throw InputError("the image is neither PGM nor PNG; convert it to one of them");
}

}  // namespace hindsight
