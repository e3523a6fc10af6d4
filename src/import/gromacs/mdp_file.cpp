#include <algorithm>

#include "formats/text.hpp"
#include "import/gromacs/mdp.hpp"

namespace lockstep::import {
namespace {

/// grompp still takes these names of earlier releases.
std::string present_name(const std::string& key) {
  static const std::map<std::string, std::string> renamed = {
      {"nstxtcout", "nstxout-compressed"},
      {"xtc-grps", "compressed-x-grps"},
      {"xtc-precision", "compressed-x-precision"},
      {"unconstrained-start", "continuation"},
      {"foreign-lambda", "fep-lambdas"},
      {"verlet-buffer-drift", "verlet-buffer-tolerance"}};
  std::string plain = lowercase(key);
  std::ranges::replace(plain, '_', '-');
  return renamed.contains(plain) ? renamed.at(plain) : key;
}

}  // namespace

Settings read_mdp(const std::filesystem::path& path) {
  Settings settings(path.string());
  LineReader reader(path);
  while (const std::optional<std::string> line = reader.next()) {
    const std::string_view text = trimmed(std::string_view(*line).substr(0, line->find(';')));
    if (text.empty()) continue;
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || split(text.substr(0, equals)).size() != 1)
      throw LocatedError({path.string(), reader.line_number()},
                         "a line of an mdp file is a name, = and a value. A comment begins with ;");
    settings.add(present_name(std::string(trimmed(text.substr(0, equals)))),
                 std::string(trimmed(text.substr(equals + 1))), reader.line_number());
  }
  return settings;
}

}  // namespace lockstep::import
