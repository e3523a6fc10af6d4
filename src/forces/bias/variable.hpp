// Collective variables: numbers that sum up the positions of some atoms.
#pragma once

#include <string>

#include "core/units.hpp"
#include "model/system.hpp"

namespace lockstep {

struct CollectiveVariable {
  enum class Kind { distance, component, position, angle, dihedral, gyration, rmsd, coordination };

  /// One atom, or the weighted centre of several. A coordination number takes them one by one.
  struct Point {
    std::vector<u32> ids;
    std::vector<double> weights;  ///< They add up to 1.
  };

  /// A pair counts (1 - x^n) / (1 - x^m) with x = (r - d0) / r0, stretched to be zero at the
  /// cutoff.
  struct Contact {
    double r0 = 1, d0 = 0;
    u32 n = 6, m = 12;
    double cutoff = 0;
  };

  std::string name;
  Kind kind = Kind::distance;
  std::vector<Point> points;
  Vec3 direction;  ///< Of a component or a position, in the user's frame.
  Contact contact;

  bool periodic() const { return kind == Kind::dihedral; }
  bool angular() const { return kind == Kind::angle || kind == Kind::dihedral; }
  Dimension dimension() const {
    return angular()                    ? Dimension::angle
           : kind == Kind::coordination ? Dimension::none
                                        : Dimension::length;
  }
  /// From one value to another, the short way round if it is periodic.
  double difference(double to, double from) const;
};
LOCKSTEP_CARRY(CollectiveVariable::Point, ids, weights)
LOCKSTEP_CARRY(CollectiveVariable, name, kind, points, direction, contact)

/// For each member of each point of each variable in turn, its place in the reference of an RMSD.
/// It is from the centre of that, and in the engine's frame.
inline const StateKey<std::array<float, 4>> variable_references = {"variable_references",
                                                                   state_trait::hashed};

/// Shifts atoms by whole box vectors so that each point's lie together, if they do not. Throws
/// InputError if two points that share atoms cannot both be whole.
void make_points_whole(System& system, const std::vector<CollectiveVariable>& variables);

/// In box vectors from the origin, with its image.
Vec3 unwrapped_coordinates(const System& system, u32 id);

}  // namespace lockstep
