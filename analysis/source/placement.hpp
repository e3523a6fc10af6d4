// Centring frames on some atoms, and fitting them to a reference.
#pragma once

#include "source/assembly.hpp"

namespace lockstep {

/// The options of a fit, as they were typed.
struct FitChoice {
  std::string selection;
  std::string reference;  ///< This is the path of another input, or empty.
  std::string reference_frame;
  bool mass_weighted = false;

  bool has_reference() const { return !reference.empty() || !reference_frame.empty(); }
  /// Returns the options that make this choice, each after a space.
  std::string options() const;
};

/// Reads --reference-frame, which counts from 0, or back from -1. Throws InputError.
u64 numbered_frame(const Contents& contents, const std::string& text);

/// Returns the reference structure, with the trajectory's own atoms. By default it is the frame
/// `first`. Throws InputError if another input has other atoms.
Snapshot reference_structure(const Trajectory& trajectory, const FitChoice& choice, u64 first);

/// Throws InputError for too few atoms to fix a rotation.
void require_atoms_to_fit(std::span<const u32> atoms);

/// Returns the union of two ascending lists.
std::vector<u32> united(std::span<const u32> some, std::span<const u32> others);

/// Makes molecules whole, puts some atoms in the middle of the box, and fits them if asked.
class Placement {
 public:
  /// With no atoms to centre, those of the fit are centred. Throws InputError.
  Placement(const Trajectory& trajectory, std::vector<u32> centred, const FitChoice& fit,
            u64 first);

  void place(Snapshot& frame) const;

 private:
  void center(Snapshot& frame) const;

  std::vector<u32> fitted_, centred_;
  std::vector<double> fit_weights_, masses_;
  Assembly assembly_;
  std::vector<Vec3> targets_;
};

}  // namespace lockstep
