#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "cli/terminal.hpp"
#include "formats/file.hpp"
#include "import/project.hpp"

namespace lockstep {

void import_command(const Options& options, Json& document) {
  namespace fs = std::filesystem;
  const fs::path path = options.output.empty() ? "deck.yaml" : options.output;
  if (path.extension() != ".yaml" && path.extension() != ".yml")
    throw InputError(
        fmt::format("--output names the deck, so '{}' must end with .yaml", path.string()));
  if (!options.overwrite && fs::exists(fs::symlink_status(path)))
    throw InputError(fmt::format(
        "'{}' is there already. Use --overwrite, or --output for another name", path.string()));
  const import::DeckText deck = import::import_project({options.inputs, path.parent_path()});
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  write_file(path, deck.text);
  document = {{"deck", path.string()}, {"remarks", deck.remarks}};
  if (!options.json) {
    for (const std::string& remark : deck.remarks) say(stdout, "- {}\n", remark);
    say(stdout, "Wrote {}\n", path.string());
  }
  // A deck that is refused is still the best start for mending it, and the messages name its lines.
  Options written = options;
  written.deck = path;
  Json checked;
  check_command(written, checked);
  document.update(checked);
  if (!options.json) say(stdout, "Next: lockstep run {}\n", path.string());
}

}  // namespace lockstep
