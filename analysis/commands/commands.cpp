#include "commands/commands.hpp"

#include <fstream>

#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "exports/exports.hpp"

namespace lockstep {
namespace {

/// True if the file has the columns of rmsd, rmsf, gyration or hbonds.
bool is_molecular_table(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 8> headers = {
      "step,time,rmsd\n",
      "step,time,rmsd,rmsd_fit\n",
      "atom,rmsf,b_factor\n",
      "atom,name,resname,resid,chain,rmsf,b_factor\n",
      "resname,resid,chain,rmsf,b_factor\n",
      "step,time,gyration,gyration_1,gyration_2,gyration_3\n",
      "step,time,hbonds\n",
      "donor,hydrogen,acceptor,occupancy,distance,angle,donor_name,acceptor_name\n"};
  if (std::error_code absent; !is_regular_file(path, absent)) return false;
  std::string head(128, '\0');
  std::ifstream(path).read(head.data(), std::ssize(head));
  return std::ranges::any_of(headers,
                             [&](std::string_view line) { return head.starts_with(line); });
}

}  // namespace

std::filesystem::path CompanionOptions::output_path(
    const std::string& suffix, const std::vector<std::string>& extensions) const {
  std::filesystem::path path = output.empty() ? input.stem() + suffix : output;
  require_writable(path, extensions);
  return path;
}

void CompanionOptions::require_writable(const std::filesystem::path& path,
                                        const std::vector<std::string>& extensions) const {
  input.require_harmless({&path, 1});
  require_output(path, extensions,
                 overwrite || is_earlier_export(path) || is_molecular_table(path));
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
