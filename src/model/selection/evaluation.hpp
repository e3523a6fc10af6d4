// Finding the atoms that a selection names, for a deck's groups and for the companion program.
#pragma once

#include <functional>

#include "core/vector.hpp"
#include "model/selection/syntax.hpp"
#include "model/topology.hpp"

namespace lockstep {

/// What a selection may ask of some atoms. The spans have an item for each atom, or are empty if
/// that property is not known.
struct SelectableAtoms {
  struct Geometry {
    std::vector<Vec3> positions;
    Mat3 box;
    std::array<bool, 3> periodic{};
  };

  std::span<const std::string> species;  ///< These are the names that `species_of` refers to.
  std::span<const u32> species_of;
  std::span<const AtomLabel> labels;
  std::span<const double> masses, charges;
  std::span<const i64> ids;      ///< These are the user's numbers, unless atoms count from 1.
  std::span<const u32> indices;  ///< These are the places in the system, if this is a part of it.
  std::span<const Link> bonds;
  /// These are called only for a selection that needs them, and may throw InputError.
  std::function<Geometry()> geometry;
  std::function<std::vector<bool>(const std::string& name)> group;
};

struct SelectedAtoms {
  std::vector<bool> members;
  /// This has a remark on each name that matches no atom, which is often a slip.
  std::vector<std::string> remarks;
};

/// Throws InputError if the selection asks for a property that the atoms lack.
SelectedAtoms evaluate_selection(const SelectionTerm& selection, const SelectableAtoms& atoms);

}  // namespace lockstep
