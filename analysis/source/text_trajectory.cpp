#include "source/text_trajectory.hpp"

#include <fmt/format.h>

#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "formats/structure/extended_xyz.hpp"
#include "formats/structure/file_text.hpp"
#include "model/elements.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

Vec3 written_position(const System& system, const Atom& atom) {
  return (fractions_of(atom.position) + vector_of(atom.position.image)) * system.box.vectors();
}

unsigned fields_of(const TextStructure& frame) {
  unsigned fields = 0;
  if (frame.has_images) fields |= images_field;
  if (frame.has_velocities || !frame.momenta.empty()) fields |= velocities_field;
  if (!frame.forces.empty()) fields |= forces_field;
  if (!frame.energies.empty()) fields |= energies_field;
  return fields;
}

}  // namespace

FrameReader frame_reader_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(extension_of(path) == ".gz" ? path.stem() : path);
  if (extension == ".dump" || extension == ".lammpstrj" ||
      first_filled_line(path).starts_with("ITEM:"))
    return next_dump_frame;
  return extension == ".xyz" || extension == ".extxyz" ? next_xyz_frame : nullptr;
}

TextTrajectory::TextTrajectory(const std::filesystem::path& path, FrameReader next_frame,
                               const Input& input)
    : next_frame_(next_frame), reader_(path) {
  if (!input.group.empty())
    throw InputError(fmt::format("--group is for H5MD, which '{}' is not", input.path));
  contents_.name = input.path;
  contents_.anyway = input.anyway;
  const bool has_times = index_frames();
  const TextStructure& first = parsed(0);
  for (const std::string& warning : first.warnings) warn(input.path + ": " + warning);
  set_units(first.named_units, has_times, input);
  set_atoms(first);
  set_cells(first);
  last_.reset();
  if (has(images_field, 0)) return;

  // Whole molecules reach a little way out of the box. Only unwrapped atoms are half a box away.
  const Cell& box = frames_.back().cell;
  const System& end = parsed(frames_.size() - 1).system;
  if (std::ranges::none_of(end.atoms, [&](const Atom& atom) {
        return box.nearest_laps(0.5 * (box.fractions(written_position(end, atom)) -
                                       Vec3{0.5, 0.5, 0.5})) != Vec3{};
      }))
    return;
  for (Entry& entry : frames_) entry.fields |= images_field;
}

bool TextTrajectory::index_frames() {
  Timeline& timeline = contents_.timeline;
  bool has_times = true;
  try {
    for (;;) {
      const LineReader::Bookmark start = reader_.bookmark();
      const std::optional<TextStructure> frame =
          next_frame_(reader_, {.for_analysis = true, .first_atom_only = true});
      if (!frame) break;
      const System& system = frame->system;
      frames_.push_back({start, Cell(system.box, {}, system.origin.corner), fields_of(*frame)});
      timeline.steps.push_back(frame->step.value_or(std::ssize(timeline.steps)));
      timeline.times.push_back(frame->time.value_or(0));
      has_times = has_times && frame->time;
    }
  } catch (const FrameCutShort& error) {
    if (frames_.empty()) throw;
    warn(fmt::format("{}. That frame is left out", error.what()));
  }
  if (frames_.empty()) throw InputError(fmt::format("'{}' has no frames", contents_.name));
  return has_times;
}

void TextTrajectory::set_units(const std::string& named, bool has_times, const Input& input) {
  const bool known = named == "lj" || named == "metal" || named == "real";
  if (!known && !named.empty() && !input.units.empty())
    throw InputError(fmt::format(
        "'{}' is in {} units, which cannot be converted. Leave out --units", input.path, named));
  const std::string& name = known ? named : input.units;
  contents_.units = name.empty() ? unknown_units() : unit_system(name);
  if (has_times && input.timestep)
    throw InputError(
        fmt::format("'{}' has its times. --timestep is for a file that does not", input.path));
  if (has_times) return;
  Timeline& timeline = contents_.timeline;
  std::ranges::transform(timeline.steps, timeline.times.begin(), [&](i64 step) {
    return static_cast<double>(step) * input.timestep.value_or(1);
  });
  if (!input.timestep && frames_.size() > 1)
    timeline.kind = name.empty() ? Timeline::Times::steps : Timeline::Times::missing;
}

void TextTrajectory::set_atoms(const TextStructure& first) {
  const System& system = first.system;
  contents_.species = system.species;
  contents_.ids = system.origin.ids;
  contents_.labels = first.labels;
  contents_.charges = first.charges;
  for (const Atom& atom : system.atoms) contents_.species_of.push_back(atom.species);
  std::vector<double> of_species;
  for (const std::string& name : system.species)
    of_species.push_back(element_mass(name).value_or(0));
  if (!first.has_masses && (contents_.units.reduced() || std::ranges::min(of_species) == 0)) return;
  for (const Atom& atom : system.atoms)
    contents_.masses.push_back(first.has_masses ? atom.mass : of_species[atom.species]);
}

void TextTrajectory::set_cells(const TextStructure& first) {
  const Boundary& boundary = first.system.boundary;
  contents_.dimension = boundary.dimension();
  contents_.has_box = first.has_box;
  Bounds bounds;
  for (const Atom& atom : first.system.atoms) bounds.add(written_position(first.system, atom));
  const double margin = std::max(0.02 * norm(bounds.high - bounds.low), 0.5);
  const Vec3 extent = bounds.high - bounds.low + 2 * margin * Vec3{1, 1, 1};
  for (Entry& entry : frames_) {
    Mat3 vectors = entry.cell.box().vectors();
    Vec3 corner = -1.0 * entry.cell.fractions({});
    if (!first.has_box) {
      vectors = Box::orthogonal(extent).vectors();
      corner =
          per_axis([&](std::size_t axis) { return (bounds.low[axis] - margin) / extent[axis]; });
    }
    if (boundary.flat) {
      vectors[2] = {0, 0, 1};
      corner.z = -0.5;
    }
    entry.cell =
        Cell(Box(vectors), {!boundary.open[0], !boundary.open[1], !boundary.open[2]}, corner);
  }
}

const TextStructure& TextTrajectory::parsed(u64 frame) const {
  if (last_ && last_->first == frame) return last_->second;
  reader_.return_to(frames_[frame].start);
  std::optional<TextStructure> read = next_frame_(reader_, {.for_analysis = true});
  if (!read || (fields_of(*read) | images_field) != (frames_[frame].fields | images_field))
    throw InputError(fmt::format("'{}' has changed since it was opened", contents_.name));
  if (contents_.atoms() == 0) return last_.emplace(frame, *std::move(read)).second;

  System& system = read->system;
  if (system.atoms.size() != contents_.atoms() || system.origin.ids != contents_.ids)
    throw InputError(
        fmt::format("atoms come and go in '{}', at frame {}. Every frame must have the same ones",
                    contents_.name, frame));
  const bool same_species =
      std::ranges::equal(system.atoms, contents_.species_of, [&](const Atom& atom, u32 species) {
        return system.species[atom.species] == contents_.species[species];
      });
  if (!same_species && !warned_of_species_) {
    refuse_unless(contents_.anyway, fmt::format("atoms change their species in '{}', at frame {}, "
                                                "and only those of the first frame are used",
                                                contents_.name, frame));
    warned_of_species_ = true;
  }
  // ASE's momenta imply its units. Without any others, velocities are in those of metal.
  if (!read->has_velocities) {
    for (u32 atom = 0; atom < contents_.atoms(); ++atom)
      system.atoms[atom].mass = static_cast<float>(contents_.mass(atom));
    read->apply_momenta(contents_.units.length.empty() ? unit_system("metal") : contents_.units);
  }
  return last_.emplace(frame, *std::move(read)).second;
}

Snapshot TextTrajectory::read_atoms(u64 frame, unsigned fields, AtomRange atoms) const {
  const std::scoped_lock lock(reading_);
  const TextStructure& text = parsed(frame);
  Snapshot snapshot{contents_.timeline.steps[frame], contents_.timeline.times[frame], cell(frame)};
  fields &= frames_[frame].fields;
  for (u32 id = atoms.first; id < atoms.first + atoms.count; ++id) {
    const Atom& atom = text.system.atoms[id];
    const Vec3 position = written_position(text.system, atom);
    // Rounding must not carry an atom from the lower face to the upper one.
    const Vec3 nudge = Vec3{1e-9, 1e-9, 1e-9} * snapshot.cell.box().vectors();
    const Vec3 laps = text.has_images ? snapshot.cell.laps(position + nudge) : Vec3{};
    snapshot.positions.push_back(position - laps * snapshot.cell.box().vectors());
    if ((fields & images_field) != 0) snapshot.images.push_back(image_of(laps));
    if ((fields & velocities_field) != 0)
      snapshot.velocities.push_back(text.system.velocity_of(atom));
    if ((fields & forces_field) != 0) snapshot.forces.push_back(text.forces[id]);
    if ((fields & energies_field) != 0) snapshot.energies.push_back(text.energies[id]);
  }
  return snapshot;
}

}  // namespace lockstep
