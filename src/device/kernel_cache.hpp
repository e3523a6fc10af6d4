#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// The place on disk of one compiled program. A cache that is damaged, read-only or absent only
/// costs the time to compile.
class KernelCacheEntry {
 public:
  /// `identity` is everything that the binary depends on: source, options, device and driver.
  explicit KernelCacheEntry(std::string_view identity);

  std::optional<std::string> read() const;
  void write(std::string_view binary) const;

 private:
  std::filesystem::path path_;
};

/// $LOCKSTEP_CACHE, or else lockstep/ in the user's cache folder. Empty if there is none.
std::filesystem::path cache_folder();

}  // namespace lockstep
