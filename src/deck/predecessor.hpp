// What a run takes over, besides the atoms, when `system.file` is from another.
#pragma once

#include <array>
#include <optional>

#include "model/model.hpp"
#include "schema/node.hpp"

namespace lockstep {

struct Predecessor {
  /// Bits of the axes along which its last stage did not conserve momentum.
  u32 disturbed_axes = 0;
  /// What counted as volume along each open axis.
  std::array<std::optional<double>, 3> extents;

  /// Its `system.reference`, if it had one.
  std::optional<Node> reference;

  /// Gives that to a deck that has restraints, the same atoms and no reference of its own.
  void hand_on_reference(Node& deck, const System& system) const;
  /// Has an open axis keep its extent, if it holds the same atoms and has no wall to measure it by.
  void hand_on_extents(System& system, const std::vector<Wall>& walls) const;
};

/// Is empty unless the validated `system` names a checkpoint by its absolute path. Throws
/// InputError.
Predecessor read_predecessor(const Node& system);

}  // namespace lockstep
