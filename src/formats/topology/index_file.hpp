#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// As read_index_group, but if there is no such group, it returns nothing and lists the `others`.
std::optional<std::vector<bool>> find_index_group(const std::filesystem::path& path,
                                                  const std::string& name, std::size_t atoms,
                                                  std::vector<std::string>& others);

}  // namespace lockstep
