#include "formats/structure/stored_structure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/checkpoint/checkpoint.hpp"
#include "formats/trajectory/chain_labels.hpp"
#include "formats/trajectory/h5md_writer.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

StoredStructure read_frame(const hdf5::Reader& file, const fs::path& path,
                           std::optional<u64> wanted) {
  const std::string group = "particles/trajectory/";
  const u64 count = stored_atom_count(file, group + "mass");
  const u64 frames = frame_count(file);
  const u64 frame = wanted.value_or(frames - 1);
  if (frame >= frames) {
    throw InputError(fmt::format("there is no frame {}: '{}' has {}, and they count from 0",
                                 wanted.value_or(0), path.string(), frames));
  }
  const auto vectors = [&](const char* name) {
    return file.values<Vec3, double>(group + name + "/value", {count, 3}, frame);
  };

  StoredStructure stored{
      {Box(file.values<Mat3, double>(group + "box/edges/value", {3, 3}, frame)[0]),
       file.texts("parameters/lockstep/species"),
       {}},
      file.values<u64>(group + "position/step", {}, frame)[0],
      frame,
      file.has(group + "velocity")};
  System& system = stored.system;
  const std::vector<std::string> boundary = file.texts(group + "box", "boundary");
  for (std::size_t axis = 0; axis < std::min<std::size_t>(3, boundary.size()); ++axis)
    system.boundary.open[axis] = boundary[axis] == "none";
  system.boundary.flat = file.has("parameters/lockstep", "dimension");
  Vec3 corner;
  if (file.has(group + "box/corner")) {
    corner = file.values<Vec3, double>(group + "box/corner/value", {3}, frame)[0];
    const Vec3 offset = reciprocal_of(system.box.vectors()) * corner;
    system.boundary.offset = {offset.x, offset.y, offset.z};
  }
  const std::vector<Vec3> positions = vectors("position");
  const std::vector<Vec3> velocities =
      stored.has_velocities ? vectors("velocity") : std::vector<Vec3>(count);
  const auto images =
      file.values<std::array<i32, 3>, i32>(group + "image/value", {count, 3}, frame);
  const auto masses = file.values<float>(group + "mass", {count});
  const auto species = file.values<u32>(group + "species", {count});
  system.atoms.reserve(count);
  for (u64 id = 0; id < count; ++id) {
    Atom atom{.position = system.box.locate(positions[id] - corner),
              .mass = masses[id],
              .species = species[id]};
    for (std::size_t axis = 0; axis < 3; ++axis)
      atom.position.image[axis] =
          static_cast<i32>(i64{atom.position.image[axis]} + images[id][axis]);
    system.set_velocity(atom, velocities[id]);
    system.atoms.push_back(atom);
  }
  if (file.has("parameters/lockstep/given_corner"))
    system.origin.corner = file.values<Vec3, double>("parameters/lockstep/given_corner", {3})[0];
  if (file.has("parameters/lockstep/file_ids"))
    system.origin.ids = file.values<i64>("parameters/lockstep/file_ids", {count});
  require_sound(file, system);
  return stored;
}

}  // namespace

void convert_units(System& system, const fs::path& path, const std::string& from,
                   const UnitSystem& to) {
  if (from == to.name) return;
  if (to.reduced() || (from != "metal" && from != "real")) {
    throw InputError(fmt::format("'{}' is in {} units, which cannot be converted to {}",
                                 path.string(), from, to.name));
  }
  const double scale = 1 / to.convert(1, unit_system(from).time, Dimension::time);
  for (Atom& atom : system.atoms) system.set_velocity(atom, scale * system.velocity_of(atom));
}

StoredStructure read_stored_structure(const fs::path& path, std::optional<u64> frame,
                                      const UnitSystem& units) {
  const hdf5::Reader file(path);
  if (file.has("parameters/lockstep")) {
    require_known_format(path, file.integer("parameters/lockstep", "format"), trajectory_format);
    StoredStructure stored = read_frame(file, path, frame);
    convert_units(stored.system, path, file.text("parameters/lockstep", "units"), units);
    return stored;
  }
  if (!file.has("checksum")) {
    throw InputError(
        fmt::format("'{}' is neither a trajectory nor a checkpoint of Lockstep's", path.string()));
  }
  if (frame.value_or(0) != 0) throw InputError("a checkpoint has one frame, which is frame 0");
  Checkpoint checkpoint = read_checkpoint(path);
  convert_units(checkpoint.system, path, checkpoint.units, units);
  return {std::move(checkpoint.system), checkpoint.step};
}

void take_stored_labels(System& system, const fs::path& path) {
  const std::size_t count = system.molecules().labels.size();
  const hdf5::Reader file(path);
  const bool trajectory = file.has("parameters") && file.has("parameters/lockstep/labels");
  const std::string prefix = trajectory ? "parameters/lockstep/labels/" : "";
  const std::string name = trajectory ? prefix + "residue_number" : checkpoint_residues;
  if (!file.has(name) || file.shape(name) != hdf5::Shape{count}) return;
  const std::vector<i32> numbers = file.values<i32>(name, {count});
  const auto topology = std::make_shared<Topology>(system.molecules());
  for (std::size_t id = 0; id < count; ++id) topology->labels[id].residue_number = numbers[id];
  read_chain_labels(file, prefix, topology->labels);
  system.topology = topology;
}

void require_known_format(const fs::path& path, i32 found, i32 latest) {
  if (found >= 1 && found <= latest) return;
  throw InputError(fmt::format(
      "'{}' has format {}, and this version of Lockstep reads up to {}. Use a later one",
      path.string(), found, latest));
}

u64 stored_atom_count(const hdf5::Reader& file, const std::string& masses) {
  const hdf5::Shape shape = file.shape(masses);
  if (shape.size() != 1 || shape[0] == 0) file.damaged("it has no atoms");
  require_room_for_atoms(static_cast<double>(shape[0]));
  return shape[0];
}

void require_sound(const hdf5::Reader& file, const System& system) {
  const auto sound = [&](const Atom& atom) {
    return atom.species < system.species.size() &&
           (atom.mass == 0 || atom.mass >= static_cast<float>(lightest_mass)) &&
           atom.mass <= static_cast<float>(heaviest_mass) &&
           std::ranges::all_of(atom.velocity, [](float v) { return std::isfinite(v); });
  };
  if (system.species.size() > most_species || !std::ranges::all_of(system.atoms, sound))
    file.damaged("an atom's species, mass or velocity is out of range");
  if (!(norm(system.origin.corner) < 1e18) || !std::ranges::is_sorted(system.origin.ids))
    file.damaged("its corner or its ids are out of range");
}

}  // namespace lockstep
