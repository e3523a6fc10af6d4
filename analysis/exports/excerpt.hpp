#pragma once

#include <functional>
#include <numbers>

#include "source/placement.hpp"

namespace lockstep {

/// How the positions are exported, as the options were typed.
struct ExportChoice {
  bool unwrap = false;
  bool whole = false;
  std::string center;
  FitChoice fit;
  std::optional<int> decimals;
  /// If this is set, it returns the further fields of a frame of the trajectory.
  std::function<std::vector<DerivedField>(u64 frame)> derive;
};

/// The atoms and frames that are exported.
class Excerpt {
 public:
  /// The trajectory must outlive the excerpt.
  Excerpt(const Trajectory& trajectory, std::vector<u64> frames, std::vector<u32> atoms,
          ExportChoice choice);

  /// Returns the contents for the chosen atoms and frames alone.
  const Contents& contents() const { return contents_; }
  /// Returns each atom's index in the trajectory.
  const std::vector<u32>& indices() const { return atoms_; }
  /// Returns the number of each atom's molecule, from 1, or nothing if the trajectory has no bonds.
  const std::vector<u32>& molecules() const { return molecules_; }
  /// Returns the cell of the first frame.
  Cell first_cell() const { return trajectory_.cell(frames_.front()); }
  /// Returns the contents of the whole trajectory.
  const Contents& whole() const { return trajectory_.contents(); }
  bool unwrapped() const { return choice_.unwrap || choice_.whole || placement_; }
  std::optional<int> decimals() const { return choice_.decimals; }
  /// Returns the field if every frame has it, and otherwise 0. It warns if only some frames do.
  unsigned in_all_frames(Field field, std::string_view name) const;

  /// Shows progress. `fields` is a set of Field. Unwrapped frames have no images.
  void each_frame(unsigned fields, const std::function<void(Snapshot&)>& visit) const;

 private:
  const Trajectory& trajectory_;
  std::vector<u64> frames_;
  std::vector<u32> atoms_;
  ExportChoice choice_;
  std::optional<Placement> placement_;
  Contents contents_;
  std::vector<u32> molecules_;
};

/// Turns a frame so that a lies along x and b in the xy plane, for formats that know no other box.
/// A left-handed box gets its c reversed, since a mirror would change molecules. A tilt of more
/// than `most_tilt` edges is made the least that the lattice allows. Atoms follow into the new box
/// if `wrap`.
void align(Snapshot& frame, double most_tilt, bool wrap);
constexpr double any_tilt = HUGE_VAL;

inline bool at_rest(const std::vector<Vec3>& velocities) {
  return std::ranges::count(velocities, Vec3{}) == std::ssize(velocities);
}

/// False if the box is only padding, which a format with no open axes would take for a lattice.
bool has_lattice(const Contents& contents, const Cell& cell);

/// Returns a, b, c, and the cosines of alpha, beta and gamma.
std::array<double, 6> cell_parameters(const Box& box);
inline double degrees_of(double cosine) { return std::acos(cosine) * 180 / std::numbers::pi; }

}  // namespace lockstep
