#pragma once

#include <functional>
#include <span>
#include <vector>

#include "source/cell.hpp"

namespace lockstep {

/// Finds the atoms that are nearest to a point, however far away they are, with a k-d tree. Each
/// periodic image counts as an atom, so a box may be of any size.
class NearestAtoms {
 public:
  struct Neighbor {
    u32 atom = 0;
    Vec3 apart;         ///< This leads from the point to the atom.
    double square = 0;  ///< This is the square of the distance.
  };
  using Visit = std::function<void(u32 atom, std::span<const Neighbor> nearest)>;

  NearestAtoms(const Cell& cell, std::span<const Vec3> positions);

  /// Puts so many atoms into `found`, the nearest first. With no periodic axis there may be fewer.
  void find(Vec3 point, std::size_t count, std::vector<Neighbor>& found) const;
  /// Does the same around an atom's position, and leaves that atom out.
  void find_around(u32 atom, Vec3 position, std::size_t count, std::vector<Neighbor>& found) const;
  /// Visits each atom with so many of its neighbours, from several threads.
  void each_atom(std::size_t count, const Visit& visit) const;

 private:
  /// The node in the middle of a range divides the rest of that range along its axis.
  struct Node {
    Vec3 place;
    u32 atom = 0;
    u32 axis = 0;
  };
  struct Query;

  static void divide(std::span<Node> nodes);
  static void descend(std::span<const Node> nodes, Vec3 gaps, Query& query);
  void search_image(Vec3 point, Query& query) const;

  Cell cell_;
  Vec3 widths_;
  Bounds bounds_;
  std::vector<Node> nodes_;
};

}  // namespace lockstep
