#include "source/input.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/output_path.hpp"
#include "deck/deck.hpp"
#include "deck/recorded.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/run_files.hpp"
#include "formats/structure/stored_structure.hpp"
#include "lockstep/errors.hpp"
#include "source/h5md_trajectory.hpp"
#include "source/setup.hpp"
#include "source/single_frame.hpp"
#include "source/text_trajectory.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

bool present(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

bool is_run_file(const fs::path& path) {
  const fs::path deck = path.parent_path() / run_files::deck;
  return std::ranges::count(run_files::all, path.filename().string()) > 0 && present(deck) &&
         is_as_run(read_deck_text(deck));
}

bool is_deck(const fs::path& path) {
  const std::string extension = extension_of(extension_of(path) == ".gz" ? path.stem() : path);
  return extension == ".yaml" || extension == ".yml";
}

std::unique_ptr<Trajectory> open_deck(const Input& input) {
  Deck deck = read_deck(input.path, input.overrides);
  Contents contents{.name = input.path,
                    .units = deck.model.units,
                    .timeline = {{0}, {0}},
                    .deck = deck.as_run,
                    .setup = setup_of(deck.model.system),
                    .anyway = input.anyway};
  return std::make_unique<SingleFrame>(std::move(deck.model.system), std::move(contents));
}

/// Returns false unless the file is a trajectory of all these atoms.
bool take_topology(const fs::path& path, const System& system, Contents& contents) {
  try {
    const H5mdTrajectory trajectory(path, {.path = path});
    const Contents& found = trajectory.contents();
    if (!found.places.empty() || found.species != system.species ||
        !std::ranges::equal(found.species_of, system.atoms, {}, {}, &Atom::species))
      return false;
    contents.bonds = found.bonds;
    contents.labels = found.labels;
    contents.charges = found.charges;
    contents.setup = found.setup;
    return true;
  } catch (const InputError&) {
    return false;
  }
}

void add_topology(const fs::path& path, System& system, Contents& contents) {
  const std::string source = contents.name + ", its deck";
  const RecordedProtocol protocol = recorded_protocol(contents.deck, source);
  contents.timeline.set_stages(protocol.stages);
  if (!protocol.molecular) contents.setup = setup_of(system);
  if ((!protocol.molecular && protocol.files.empty()) ||
      (is_run_file(path) &&
       take_topology(path.parent_path() / run_files::trajectory, system, contents)))
    return;
  try {
    const System start = recorded_model(contents.deck, source).system;
    if (start.atoms.size() != system.atoms.size())
      throw InputError("They now hold another number of atoms");
    system.topology = start.topology;
    take_stored_labels(system, path);
    contents.setup = setup_of(system);
  } catch (const InputError& error) {
    if (protocol.molecular) contents.lost_topology = error.what();
  }
}

std::vector<std::string> files_of_deck(const Input& input) {
  try {
    const std::optional<fs::path> folder = input.run_folder();
    const std::string deck = folder && present(*folder / run_files::deck)
                                 ? read_deck_text(*folder / run_files::deck)
                                 : open_trajectory(input)->contents().deck;
    return deck.empty() ? std::vector<std::string>() : recorded_protocol(deck, input.path).files;
  } catch (const InputError&) {
    return {};  // The input is a table, or the command will say what is wrong with it.
  }
}

std::unique_ptr<Trajectory> open_any(const Input& input) {
  const fs::path file = input.frames_file();
  const FrameReader reader = is_deck(file) || is_hdf5(file) ? nullptr : frame_reader_of(file);
  if (input.timestep && reader == nullptr)
    throw InputError(fmt::format(
        "--timestep is for a LAMMPS dump or extended XYZ, which '{}' is not", input.path));
  if (is_deck(file)) return open_deck(input);
  if (!input.overrides.empty())
    throw InputError(fmt::format("--set is for a deck, which '{}' is not", input.path));
  if (reader != nullptr) return std::make_unique<TextTrajectory>(file, reader, input);
  if (!is_hdf5(file) && !extension_of(file).starts_with(".h5")) {
    throw InputError(
        fmt::format("'{}' is not a run's folder, an H5MD trajectory, a checkpoint, a LAMMPS dump, "
                    "extended XYZ or a deck (.yaml). To open another "
                    "structure file, name it in a deck's system.file",
                    input.path));
  }
  if (hdf5::Reader(file).has("checksum")) return open_checkpoint(file, input);
  return std::make_unique<H5mdTrajectory>(file, input);
}

}  // namespace

std::unique_ptr<Trajectory> open_checkpoint(const fs::path& path, const Input& input) {
  Checkpoint checkpoint = read_checkpoint(path);
  Contents contents{.name = input.path,
                    .units = unit_system(checkpoint.units),
                    .timeline = {{static_cast<i64>(checkpoint.step)}, {checkpoint.time}},
                    .deck = checkpoint.deck,
                    .checkpoint = path,
                    .anyway = input.anyway};
  add_topology(path, checkpoint.system, contents);
  return std::make_unique<SingleFrame>(std::move(checkpoint.system), std::move(contents));
}

void require_no_sweep(const fs::path& folder) {
  if (!present(folder / sweep_files::deck)) return;
  throw InputError(fmt::format(
      "'{}' is a sweep. Name one of its runs, such as '{}', or use 'lockstep analyze sweep'",
      folder.string(), (folder / "0000").string()));
}

bool is_hdf5(const fs::path& path) {
  hdf5::file_access();  // This silences HDF5's own messages.
  return H5Fis_hdf5(path.c_str()) > 0;
}

std::optional<fs::path> Input::run_folder() const {
  if (std::error_code absent; fs::is_directory(path, absent)) return path;
  if (is_run_file(path) && !is_deck(path)) return fs::absolute(path).parent_path();
  return {};
}

fs::path Input::frames_file() const {
  if (!present(path)) throw InputError(fmt::format("there is no file or folder '{}'", path));
  if (!fs::is_directory(path)) return path;
  for (const char* name : {run_files::trajectory, run_files::checkpoint}) {
    if (present(fs::path(path) / name)) return fs::path(path) / name;
  }
  require_no_sweep(path);
  throw InputError(fmt::format("the folder '{}' has no {} and no {}", path, run_files::trajectory,
                               run_files::checkpoint));
}

std::string Input::stem() const {
  const fs::path whole =
      (fs::absolute(run_folder().value_or(path)) / "").lexically_normal().parent_path();
  const std::string name =
      (run_folder() && whole.extension() != ".out" ? whole.filename() : whole.stem()).string();
  return name.empty() ? "lockstep" : name;
}

void Input::require_harmless(std::span<const fs::path> outputs) const {
  const std::vector<std::string> inputs =
      std::ranges::any_of(outputs, present) ? files_of_deck(*this) : std::vector<std::string>();
  for (const fs::path& output : outputs) {
    if (is_run_file(output) || (output.filename() == sweep_files::table &&
                                present(output.parent_path() / sweep_files::deck)))
      throw InputError(
          fmt::format("'{}' is the name of a run's own file. Choose another", output.string()));
    const auto is_output = [&](const fs::path& input) {
      std::error_code absent;
      return fs::equivalent(input, output, absent);
    };
    if (std::error_code absent; fs::is_regular_file(output, absent) &&
                                (is_deck(output) || is_hdf5(output) || is_output(path) ||
                                 std::ranges::any_of(inputs, is_output)))
      throw InputError(fmt::format(
          "'{}' is an input, which is never replaced. Choose another name for the output",
          output.string()));
  }
}

std::unique_ptr<Trajectory> open_trajectory(const Input& input) {
  std::unique_ptr<Trajectory> trajectory = open_any(input);
  if (const std::string_view own = trajectory->contents().units.name;
      !input.units.empty() && input.units != own)
    throw InputError(fmt::format("'{}' is in {} units. --units is for a file that does not say",
                                 input.path, own));
  return trajectory;
}

}  // namespace lockstep
