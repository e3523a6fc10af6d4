#include "model/system.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "cpu/host.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

u64 joined(u32 high, u32 low) { return u64{high} << 32 | low; }

u64 atom_hash(u32 id, const Atom& atom) {
  const auto bits = [](auto value) { return std::bit_cast<u32>(value); };
  const auto& [fraction, image] = atom.position;
  return hash_words(std::array{
      joined(id, atom.species), fraction[0], fraction[1], fraction[2],
      joined(bits(image[0]), bits(image[1])), joined(bits(image[2]), bits(atom.mass)),
      joined(bits(atom.velocity[0]), bits(atom.velocity[1])), u64{bits(atom.velocity[2])}});
}

/// A run with none of these adds no word.
void add_protocol_state(std::vector<u64>& words, const System& system) {
  const auto add = [&words](const auto& numbers) {
    for (const double number : numbers) words.push_back(std::bit_cast<u64>(number + 0.0));
  };
  if (system.boundary != Boundary{}) {
    add(system.boundary.offset);
    add(system.boundary.filled);
    words.insert(words.end(), system.boundary.margin.begin(), system.boundary.margin.end());
  }
  system.extended.add_to_hash(words);
}

}  // namespace

Vec3 System::coordinates_of(const FixedPosition& position) const {
  const Vec3 fractions = fractions_of(position);
  const auto along = [&](std::size_t axis) {
    return fractions[axis] + boundary.offset[axis] +
           (boundary.open[axis] ? position.image[axis] : 0);
  };
  return {along(0), along(1), along(2)};
}

const Topology& System::molecules() const {
  static const Topology none;
  return topology ? *topology : none;
}

void System::shift(FixedPosition& position, Vec3 by) const {
  const Vec3 fractions = reciprocal_of(box.vectors()) * by;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const i128 sum = position.image[axis] * (i128{1} << 64) + position.fraction[axis] +
                     static_cast<i128>(fractions[axis] * 0x1p64);
    position.fraction[axis] = static_cast<u64>(sum);
    position.image[axis] = static_cast<i32>(sum >> 64);
  }
}

Vec3 System::velocity_of(const Atom& atom) const {
  return box.to_user(Vec3{atom.velocity[0], atom.velocity[1], atom.velocity[2]});
}

void System::set_velocity(Atom& atom, Vec3 velocity) const {
  const Vec3 aligned = box.to_engine(velocity);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!(std::abs(aligned[axis]) < 1e12)) throw InputError("a velocity is out of range");
    atom.velocity[axis] = kernel::host::without_creep(static_cast<float>(aligned[axis]));
  }
}

bool System::at_rest() const {
  return std::ranges::all_of(
      atoms, [](const Atom& atom) { return atom.velocity == std::array<float, 3>{}; });
}

std::vector<u64> System::species_counts() const {
  std::vector<u64> counts(species.size());
  for (const Atom& atom : atoms) ++counts[atom.species];
  return counts;
}

u64 state_hash(const System& system, u64 step, u64 seed) {
  u64 atoms = 0;
  for (u32 id = 0; id < system.atoms.size(); ++id) atoms += atom_hash(id, system.atoms[id]);
  std::vector<u64> words = {step, seed, system.atoms.size(), atoms};
  for (const Vec3& vector : system.box.vectors()) {
    // Adding zero turns -0 into 0.
    for (std::size_t axis = 0; axis < 3; ++axis)
      words.push_back(std::bit_cast<u64>(vector[axis] + 0.0));
  }
  add_protocol_state(words, system);
  return hash_words(words);
}

void carry(Wire& wire, System& system) {
  auto& [box, species, atoms, boundary, groups, extended, topology, origin, stages_begun] = system;
  ExtendedState shared = extended;
  set_restraint_positions(shared, {});
  wire(box, species, boundary, groups, shared, origin.corner, stages_begun);
  if (wire.reading()) extended = std::move(shared);
}

}  // namespace lockstep
