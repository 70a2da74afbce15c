#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace hindsight {

// Named tensors and text in a safetensors file, with a format version and a checksum: the form of
// both policies and checkpoints.
//
// One `serialize(Archive)` function serves both directions: on an archive being saved each call
// below stores its argument, and on one being loaded it overwrites it. An Archive is a cheap
// handle; copies and groups share one file. A missing or misshapen entry is an InputError.
class Archive {
 public:
  static constexpr int kFormatVersion = 2;

  // An empty archive to save; `kind` is "policy" or "checkpoint".
  static Archive create(std::string_view kind);

  // Refuses a file that is damaged, of an unknown format version, or of another kind.
  static Archive open(const std::filesystem::path& path, std::string_view kind);

  // Replaces `path` atomically. The same contents give the same bytes.
  void write(const std::filesystem::path& path) const;

  bool loading() const;
  // The format version of a loaded file, from 1 up; kFormatVersion when saving.
  int version() const;

  // The entries whose names start with "<name>.".
  Archive group(std::string_view name) const;
  Archive group(std::string_view name, int index) const;

  // Whether a tensor or text of this name is present.
  bool contains(std::string_view name) const;

  // Refuses the file, for a loaded value that makes no sense.
  [[noreturn]] void refuse(std::string_view cause) const;

  // Text, kept in the file's metadata.
  void text(std::string_view name, std::string& value) const;

  // A number, or any trivially copyable value without padding. Copied at once.
  template <class T>
  void value(std::string_view name, T& value) const {
    transfer(name, Tensor::of(std::span(&value, 1), {}), /*copy=*/true);
  }

  // Elements of a known count. Saving only refers to them, so large tables are not copied: they
  // must stay as they are until write(). `shape` is row-major, and flat if left out.
  template <class T>
  void array(std::string_view name, std::span<T> values,
             std::vector<std::size_t> shape = {}) const {
    if (shape.empty()) shape = {values.size()};
    transfer(name, Tensor::of(values, std::move(shape)), /*copy=*/false);
  }

  // Elements of any count; loading resizes to what the file really holds. Copied at once.
  template <class T>
  void vector(std::string_view name, std::vector<T>& values) const {
    if (loading()) values.resize(stored_bytes(name) / sizeof(T));
    transfer(name, Tensor::of(std::span(values), {values.size()}), /*copy=*/true);
  }

  // The size of a tensor in a loaded file, to check a count against before allocating for it.
  std::size_t stored_bytes(std::string_view name) const;

 private:
  struct Contents;

  struct Tensor {
    std::string type;
    std::vector<std::size_t> shape;
    std::span<std::byte> bytes;

    template <class T>
    static Tensor of(std::span<T> values, std::vector<std::size_t> shape) {
      static_assert(std::is_trivially_copyable_v<T>);
      static_assert(!std::is_same_v<T, bool>, "store an integer: not every byte is a valid bool");
      constexpr bool kNumber = std::is_arithmetic_v<T>;
      std::string type(1, std::is_floating_point_v<T> ? 'F' : std::is_signed_v<T> ? 'I' : 'U');
      type += std::to_string(kNumber ? 8 * sizeof(T) : 8);
      if (!kNumber) shape.push_back(sizeof(T));
      return {std::move(type), std::move(shape), std::as_writable_bytes(values)};
    }
  };

  Archive(std::shared_ptr<Contents> contents, std::string prefix);

  void transfer(std::string_view name, Tensor tensor, bool copy) const;

  std::shared_ptr<Contents> contents_;
  std::string prefix_;
};

}  // namespace hindsight
