#include <fmt/ranges.h>

#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "formats/formats.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

const Format& format_of(const CompanionOptions& options) {
  if (options.format.empty() && options.output.empty()) return formats().front();
  const std::string name = std::filesystem::path(options.output).filename();
  std::vector<std::string> known;
  for (const Format& format : formats()) {
    if (options.format.empty() ? std::ranges::count(format.extensions, extension_of(name)) > 0 ||
                                     (format.name == "lammps" && name.starts_with("data."))
                               : options.format == format.name)
      return format;
    known.insert(known.end(), format.extensions.begin(), format.extensions.end());
  }
  throw InputError(
      fmt::format("'{}' does not tell the format. End it in one of {}, or give --format",
                  options.output, fmt::join(known, ", ")));
}

}  // namespace

void export_command(const CompanionOptions& options, Json& document) {
  const Format& format = format_of(options);
  const std::filesystem::path path = options.output_path("-export" + format.extensions.front(), {});
  const std::unique_ptr<Trajectory> trajectory = open_trajectory(options.input);
  const Contents& contents = trajectory->contents();
  std::vector<u64> frames = choose_frames(contents.timeline, options.settings.frames);
  if (format.one_frame && frames.size() > 1) {
    say(stderr,
        "This format holds one frame, so it gets the last, frame {}. --frame chooses another.\n",
        frames.back());
    frames = {frames.back()};
  }
  const Excerpt excerpt(*trajectory, frames, atoms_of_species(contents, options.settings.species),
                        options.unwrap, options.whole);
  const Written files = format.write(excerpt, path);
  document = {
      {"format", format.name}, {"frames", frames.size()}, {"atoms", excerpt.contents().atoms()}};
  options.announce(files, document);
}

}  // namespace lockstep
