#include "app/commands.hpp"
#include "app/embedded_files.hpp"
#include "cli/terminal.hpp"

namespace lockstep {

void completion_command(const Options& options, Json& document) {
  const std::string_view script = embedded_files().at("packaging/completion.bash");
  document = {{"bash", script}};
  if (!options.json) say(stdout, "{}", script);
}

}  // namespace lockstep
