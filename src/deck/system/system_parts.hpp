// The sources of a system's atoms, and what they share. All throw InputError.
#pragma once

#include "deck/sections.hpp"
#include "model/build/composition.hpp"
#include "model/build/lattice.hpp"

namespace lockstep {

// These cut out `region` and make `vacancies`, and leave `replicate` to the caller.
System read_lattice(const Node& section, const SystemContext& context);
System read_packing(const Node& section, const SystemContext& context);
StartingSystem read_structure_file(Node& section, const SystemContext& context, Problems& problems);
/// Reads a further structure of the system, which `given` names by its `file` and its `frame`.
/// `name` is the path of that key.
System read_same_atoms(const System& system, Node section, Node& given, std::string_view name,
                       const SystemContext& context);
StartingSystem read_parts(Node& section, const SystemContext& context, Problems& problems);

/// Returns the `file` of `system`, or those of its parts.
std::vector<const Node*> structure_files(const Node& section);

struct Crystal {
  Lattice lattice;
  std::vector<SpeciesShare> shares;
  bool dealt =
      false;  ///< True if the species are dealt at random, and false if the sites have theirs.
};
/// Reads a `lattice` of `system` or of one of its parts.
Crystal read_crystal(const Node& node, const Node& section, const SystemContext& context);

// These readers build a whole system. The table in structure_formats.cpp names them.
StartingSystem read_stored(Node& section, const std::filesystem::path& path,
                           const SystemContext& context, Problems& problems);
StartingSystem read_lammps(Node& section, const std::filesystem::path& path,
                           const SystemContext& context, Problems& problems);

/// Reads a list of three numbers.
inline Vec3 vector_of(const Node& list) {
  return {list.children[0].number, list.children[1].number, list.children[2].number};
}

/// Reads the name of an axis or three numbers, and returns a unit vector.
Vec3 direction_of(const Node& node);

/// Reads three edges, or three vectors.
Mat3 read_box(const Node& node);

/// Returns all of space if `node` is null. Shapes are around the box's middle unless they say
/// otherwise. `corner` is in box vectors.
Region read_region(const Node* node, const Box& box, Vec3 corner);

/// Returns the corner of a box that Lockstep builds. In two dimensions, the atoms' plane is the
/// middle of the box.
inline Vec3 built_corner(bool flat) { return {0, 0, flat ? -0.5 : 0}; }

// These take `system`.
bool is_flat(const Node& section);
/// True if the deck draws velocities at a temperature, so that those of a file do not count.
inline bool draws_velocities(const Node& section) {
  return setting_of(section, "velocities", "temperature") != nullptr;
}
std::optional<std::array<bool, 3>> open_axes(const Node& section);
/// Overrides what the file says with what the deck does. It leaves fitting the box to the caller.
void set_boundary(StartingSystem& start, const Node& section);

/// Puts the atoms of one plane at z = 0.
void flatten(System& system, const Location& where);

/// Returns the number of vacancies among so many atoms. It refuses a region that has left none.
u64 vacancies_among(std::size_t atoms, const Node& section);
/// Makes those vacancies.
void thin_out(System& system, const Node& section, u64 seed);

/// Tells the context how many atoms there will be at most, once they are replicated.
void admit(const Node& section, const SystemContext& context, double atoms, double density,
           double topology_bytes = 0);

}  // namespace lockstep
