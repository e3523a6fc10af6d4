#include "commands/commands.hpp"

#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "exports/exports.hpp"

namespace lockstep {

std::filesystem::path CompanionOptions::output_path(
    const std::string& suffix, const std::vector<std::string>& extensions) const {
  std::filesystem::path path = output.empty() ? input.stem() + suffix : output;
  require_writable(path, extensions);
  return path;
}

void CompanionOptions::require_writable(const std::filesystem::path& path,
                                        const std::vector<std::string>& extensions) const {
  input.require_harmless({&path, 1});
  require_output(path, extensions, overwrite || is_earlier_export(path));
}

void CompanionOptions::announce(const std::vector<std::filesystem::path>& files,
                                Json& document) const {
  document["files"] = Json::array();
  for (const std::filesystem::path& file : files) {
    document["files"].push_back(file.string());
    if (!json) say(stdout, "Wrote {}\n", file.string());
  }
}

}  // namespace lockstep
