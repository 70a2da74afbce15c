#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

namespace hindsight {

// Writes "<path>.partial", syncs it and renames it, so that `path` is whole at every moment. A
// failure, such as a full disk, is a std::system_error and leaves the old file as it was.
void write_atomically(const std::filesystem::path& path, std::string_view text);
void write_atomically(const std::filesystem::path& path,
                      std::span<const std::span<const std::byte>> pieces);

}  // namespace hindsight
