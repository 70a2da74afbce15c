#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include <hindsight/common/maps/map.h>

namespace hindsight {

// A row of a Moving AI .scen file. Its map name is left out because it is often stale, and its
// length because that assumes diagonal moves.
struct ScenarioRow {
  int line = 0;
  int map_width = 0;
  int map_height = 0;
  Cell start;
  Cell goal;
};

std::vector<ScenarioRow> parse_scenario(std::string_view text);
std::vector<ScenarioRow> read_scenario(const std::filesystem::path& path);

}  // namespace hindsight
