// What the host does about constraints, between batches and in double precision.
#pragma once

#include <functional>

#include "model/site_placement.hpp"

namespace lockstep {

constexpr std::size_t most_constrained_atoms = 5;

/// Atoms that constraints join. In a star, the first is joined to each of the others, and in a
/// triangle the other two are joined as well. Any other shape is a network, whose atoms ascend.
struct RigidGroup {
  std::vector<u32> atoms;
  std::vector<double> lengths;  ///< In that order, or in that of the links.
  std::vector<Link> links;      ///< Only a network has them.

  bool network() const { return !links.empty(); }
  bool triangle() const { return !network() && lengths.size() == atoms.size(); }
  Link ends(std::size_t k) const {
    if (network()) return links[k];
    return k + 1 < atoms.size() ? Link{atoms[0], atoms[k + 1]} : Link{atoms[1], atoms[2]};
  }
};

/// Throws InputError for constraints that cannot all be independent.
std::vector<RigidGroup> rigid_groups(const Topology& topology, std::size_t atoms);

/// An atom's inverse mass, or zero if it is frozen.
using Mobility = std::function<double(u32 id)>;

/// A constraint group that is on them already stays as it is. Virtual sites follow. Throws
/// InputError if a constraint group cannot get there.
void move_onto_constraints(System& system, const Mobility& mobility);

/// Takes from a vector of each atom, such as its velocity, what would change a constrained length.
void rattle_project(const System& system, const Mobility& mobility, std::vector<Vec3>& vectors);

/// By id, the first of all the atoms that constraints and virtual sites tie it to. Empty if there
/// are no such ties.
std::vector<u32> rigid_leads(const System& system);

}  // namespace lockstep
