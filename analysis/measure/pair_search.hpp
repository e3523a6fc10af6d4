#pragma once

#include "cpu/host.hpp"
#include "source/trajectory.hpp"

namespace lockstep {

/// Finds the atoms near each one in a frame, with the engine's fixed-point positions, cells and
/// nearest image. It keeps no list, so a long radius costs no memory.
class PairSearch {
 public:
  /// `radius` is at most half the cell's periodic width. `tags` has a number for each of `atoms`.
  PairSearch(const Snapshot& frame, std::span<const u32> atoms, std::span<const u32> tags,
             double radius);

  /// Atoms are sorted by cell. A slot is a place in that order.
  u32 slots() const { return static_cast<u32>(positions_.size()); }
  u32 tag(u32 slot) const { return positions_[slot].species; }

  /// Calls visit(index, distance, tag) for so many slots from `first` on, in a loop that
  /// vectorises.
  template <class Visit>
  void each_distance(u32 slot, u32 first, std::size_t count, Visit visit) const {
    const Shape shape = shape_;
    const kernel::Position centre = positions_[slot];
    const kernel::Position* others = &positions_[first];
    for (std::size_t index = 0; index < count; ++index) {
      const kernel::host::Vector apart = shape.separation(others[index], centre);
      visit(index, std::sqrt(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z),
            others[index].species);
    }
  }

  /// Calls visit(begin, end) for ranges of slots that hold all atoms within the radius, each once.
  template <class Visit>
  void each_range(u32 slot, Visit visit) const {
    using namespace kernel::host;
    const kernel::Position position = positions_[slot];
    const auto along_x = cells_within_reach(grid_.x, position.x);
    const auto along_y = cells_within_reach(grid_.y, position.y);
    const auto along_z = cells_within_reach(grid_.z, position.z);
    for (u32 z = 0; z < along_z.count; ++z) {
      for (u32 y = 0; y < along_y.count; ++y) {
        const u32 row =
            nth_cell(grid_.z, along_z, z) * grid_.y.cells + nth_cell(grid_.y, along_y, y);
        const auto run = atoms_in_span(&starts_[row * grid_.x.cells], grid_.x, along_x);
        visit(run.begin, run.end);
        if (run.wrapped_end > run.wrapped_begin) visit(run.wrapped_begin, run.wrapped_end);
      }
    }
  }

 private:
  /// The engine applies the tilts with fused multiply-adds, which are slow in code that is compiled
  /// for a generic processor.
  struct Shape {
    kernel::BoxMatrix edges;
    float xy, xz, yz;

    kernel::host::Vector separation(kernel::Position a, kernel::Position b) const {
      const kernel::host::Vector upright = kernel::host::separation(edges, 0, a, b);
      return {upright.x + xy * upright.y + xz * upright.z, upright.y + yz * upright.z, upright.z};
    }
  };

  Shape shape_{};
  kernel::CellGrid grid_{};
  std::vector<kernel::Position> positions_;
  std::vector<u32> starts_;
};

/// Distances between these atoms that are typical of the frame. They set default ranges, so that
/// work grows with the atoms alone, in a gas or a droplet too.
struct Spacing {
  Spacing(const Snapshot& frame, std::span<const u32> atoms);

  double contact = 1;  ///< This is the lower quartile of the distance to the nearest atom.
  double shell = 1;    ///< This is the median distance to the twelfth nearest atom.
};

}  // namespace lockstep
