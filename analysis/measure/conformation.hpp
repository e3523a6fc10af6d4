// What the analyses of a molecule's shape share.
#pragma once

#include "measure/analysis.hpp"
#include "source/unwrapper.hpp"

namespace lockstep {

/// Returns the chosen atoms. If none are chosen, they are the proteins and nucleic acids, or
/// failing those all but water, and a note says so.
std::vector<u32> solute_or_chosen(const Trajectory& trajectory, const AtomChoice& choice,
                                  u64 frame);

/// Reads frames in which some atoms are in one piece, and fits them to a reference.
class FittedFrames {
 public:
  /// The trajectory must outlive this. Throws InputError.
  FittedFrames(const Trajectory& trajectory, const Settings& settings);

  const std::vector<u64>& frames() const { return frames_; }
  /// Returns the atoms that are measured.
  const std::vector<u32>& atoms() const { return atoms_; }
  /// Returns the atoms that are superposed, which are none with --no-fit.
  const std::vector<u32>& fitted() const { return fitted_; }
  const Snapshot& reference() const { return reference_; }

  Snapshot read(u64 frame);
  /// Makes the mean of the fitted frames the reference.
  void fit_to_mean();

 private:
  Snapshot in_one_piece(u64 frame);

  const Trajectory& trajectory_;
  std::vector<u64> frames_;
  std::vector<u32> atoms_, fitted_;
  std::vector<double> weights_;
  Assembly assembly_;
  Unwrapper unwrapper_{trajectory_};
  Snapshot reference_;
};

/// Returns a result with the columns `step` and `time`, and an empty panel against time.
Result time_series(const Contents& contents, const std::vector<u64>& frames,
                   const std::string& y_label);
/// Adds a column, its curve and its mean to such a result.
void add_series(Result& result, const std::string& name, const std::vector<double>& values,
                const std::string& unit, const std::string& label = "");

}  // namespace lockstep
