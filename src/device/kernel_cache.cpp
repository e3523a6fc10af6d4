#include "device/kernel_cache.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "core/environment.hpp"
#include "core/hash.hpp"

namespace lockstep {

namespace fs = std::filesystem;

fs::path cache_folder() {
  if (const auto folder = environment("LOCKSTEP_CACHE")) return *folder;
  if (const auto folder = environment("XDG_CACHE_HOME")) return fs::path(*folder) / "lockstep";
  if (const auto home = environment("HOME")) return fs::path(*home) / ".cache" / "lockstep";
  return {};
}

KernelCacheEntry::KernelCacheEntry(std::string_view identity) {
  const fs::path folder = cache_folder();
  if (!folder.empty()) path_ = folder / (hexadecimal(hash_text(identity)) + ".kernel");
}

// A file is the binary's checksum on a line, then the binary. Drivers crash on damaged binaries.
std::optional<std::string> KernelCacheEntry::read() const {
  std::ifstream file(path_, std::ios::binary);
  std::string checksum;
  std::ostringstream binary;
  std::getline(file, checksum);
  binary << file.rdbuf();
  if (checksum != hexadecimal(hash_text(binary.view()))) return std::nullopt;
  return binary.str();
}

void KernelCacheEntry::write(std::string_view binary) const {
  if (path_.empty()) return;
  std::error_code ignored;
  fs::create_directories(path_.parent_path(), ignored);
  const fs::path partial = fmt::format("{}.{}", path_.string(), getpid());
  std::ofstream(partial, std::ios::binary) << hexadecimal(hash_text(binary)) << '\n' << binary;
  fs::rename(partial, path_, ignored);
}

}  // namespace lockstep
