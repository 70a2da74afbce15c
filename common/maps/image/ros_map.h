#pragma once

// Occupancy maps as ROS's map_server and Nav2 keep them: a YAML file that names an image.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <hindsight/common/maps/image/image.h>
#include <hindsight/common/maps/map.h>

namespace hindsight {

// The defaults are those that map_saver writes.
struct RosMap {
  enum class Mode { kTrinary, kScale, kRaw };

  std::filesystem::path image;  // relative to the YAML file's folder
  MapFrame frame{.resolution = 0.05};
  Mode mode = Mode::kTrinary;
  bool negate = false;
  double free_thresh = 0.196;

  // Free pixels are floor. Occupied and unknown ones are walls.
  Map apply(const Image& pixels) const;
};

bool is_ros_yaml(const std::vector<std::string>& lines);
RosMap parse_ros_yaml(const std::vector<std::string>& lines);

// The two files of a map with a frame, which read back to the same map.
std::string to_ros_yaml(const MapFrame& frame, std::string_view image);
std::string to_pgm(const Map& map);

}  // namespace hindsight
