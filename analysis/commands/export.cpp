#include <fmt/ranges.h>

#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "exports/dhdl.hpp"
#include "exports/exports.hpp"
#include "formats/file.hpp"
#include "formats/hdf5_reader.hpp"
#include "lockstep/errors.hpp"
#include "measure/atom_properties.hpp"
#include "source/final_state.hpp"

namespace lockstep {
namespace {

const Format& format_of(const CompanionOptions& options) {
  if (options.format.empty() && options.output.empty()) return formats().front();
  const std::string name = std::filesystem::path(options.output).filename();
  std::vector<std::string> known;
  for (const Format& format : formats()) {
    if (options.format.empty() ? std::ranges::count(format.extensions, extension_of(name)) > 0 ||
                                     (!format.prefix.empty() && name.starts_with(format.prefix))
                               : options.format == format.name)
      return format;
    known.insert(known.end(), format.extensions.begin(), format.extensions.end());
  }
  throw InputError(
      fmt::format("'{}' does not tell the format. End it in one of {}, or give --format",
                  options.output, fmt::join(known, ", ")));
}

ExportChoice choice_for(const Format& format, const CompanionOptions& options) {
  ExportChoice choice = options.exporting;
  choice.whole = choice.whole || format.has(format_trait::whole);
  if (choice.decimals && !format.has(format_trait::decimals))
    throw InputError("--decimals is for .xtc and .gro files");
  if (!options.fields.empty() && !format.has(format_trait::derived))
    throw InputError(fmt::format(
        "the format {} has no room for --fields. Use .xyz, .lammpstrj or .vtp", format.name));
  require_use_of_reference(choice.fit, std::ranges::any_of(options.fields, [](const auto& name) {
                             return needs_sites(property_named(name).value());
                           }));
  // One frame would be fitted to itself.
  if (format.has(format_trait::one_frame) && !choice.fit.has_reference())
    choice.fit.reference_frame = "0";
  return choice;
}

std::vector<DerivedField> fields_of(AtomProperties& properties, u64 frame,
                                    const std::vector<std::string>& names) {
  properties.load(frame);
  std::vector<DerivedField> fields;
  for (const std::string& name : names) {
    const Property property = property_named(name).value();
    if (std::ranges::count(fields, name, &DerivedField::name) == 0)
      fields.push_back({name, properties.values(property),
                        !is_quantity(property) || property == Property::occupancy});
  }
  return fields;
}

/// A deck that reads a series of frames takes the last, which a user may expect to be the run's
/// end.
void tell_of_later_state(const Contents& contents) {
  if (contents.checkpoint.empty()) return;
  try {
    const i64 step = hdf5::Reader(contents.checkpoint).values<i64>("step", {})[0];
    if (step <= contents.timeline.steps.back()) return;
    say(stderr, "The run went on to step {}, which has no frame. For that state, export {}.\n",
        step, contents.checkpoint);
  } catch (const InputError&) {
    return;  // The frames can be exported without the checkpoint.
  }
}

/// The windows of a sweep get their runs' names before the extension.
void export_windows(const CompanionOptions& options, Json& document) {
  const std::vector<RecordedRun> runs = read_run_set(options.input);
  std::vector<std::filesystem::path> files;
  for (const RecordedRun& run : runs) {
    files.emplace_back(options.output);
    if (runs.size() > 1) files.back().replace_extension(run.folder.filename().string() + ".xvg");
    options.require_writable(files.back());
  }
  for (std::size_t n = 0; n < runs.size(); ++n)
    write_file(files[n], dhdl_text(runs[n], options.settings.frames));
  document = {{"format", "xvg"}};
  options.announce(files, document);
}

}  // namespace

void export_command(const CompanionOptions& options, Json& document) {
  if (options.format.empty() && extension_of(options.output) == ".xvg")
    return export_windows(options, document);
  const Format& format = format_of(options);
  const bool one_frame = format.has(format_trait::one_frame);
  ExportChoice choice = choice_for(format, options);
  const std::filesystem::path path = options.output_path("-export" + format.extensions.front(), {});
  const std::unique_ptr<Trajectory> trajectory =
      one_frame ? open_with_final_state(options.input, options.settings.frames, true)
                : open_trajectory(options.input);
  const Contents& contents = trajectory->contents();
  std::vector<u64> frames = choose_frames(contents.timeline, options.settings.frames);
  if (one_frame && frames.size() > 1) {
    say(stderr,
        "This format holds one frame, so it gets the last state, of step {}. --frame chooses "
        "another.\n",
        contents.timeline.steps[frames.back()]);
    frames = {frames.back()};
  }
  if (frames.back() + 1 == contents.timeline.size()) tell_of_later_state(contents);
  const bool has_companion = format.has(format_trait::companion);
  Written others =
      format.side_files != nullptr ? format.side_files(path, frames.size()) : Written();
  if (has_companion) others.push_back(CompanionStructure::path_for(path));
  options.input.require_harmless(others);
  for (const std::filesystem::path& other : others) require_output(other, {}, options.overwrite);
  if (has_companion && !options.overwrite) CompanionStructure::require_replaceable(path);
  AtomProperties properties(*trajectory, frames, options.settings.properties, options.exporting.fit,
                            {});
  if (!options.fields.empty())
    choice.derive = [&](u64 frame) { return fields_of(properties, frame, options.fields); };
  const Excerpt excerpt(*trajectory, frames,
                        choose_atoms(*trajectory, options.settings.atoms, frames.front()), choice);
  if (format.has(format_trait::restart) && !choice.fit.selection.empty() &&
      has_lattice(contents, excerpt.first_cell()))
    warn("a fit turns the atoms and not the box, so do not start a periodic run from this file");
  const Written files = format.write(excerpt, path);
  document = {
      {"format", format.name}, {"frames", frames.size()}, {"atoms", excerpt.contents().atoms()}};
  options.announce(files, document);
}

}  // namespace lockstep
