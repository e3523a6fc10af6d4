#pragma once

#include "measure/sample.hpp"

namespace lockstep {

/// Consecutive atoms of one kind. The scatter between groups gives the errors of their mean.
struct AtomGroup {
  u32 kind = 0;
  double atoms = 0;
  std::array<std::vector<double>, 3> by_axis;  ///< Means over its atoms, for each lag.

  /// The total in the frame of the centre of mass of all atoms, unless `keep_drift` is set. That
  /// centre moves after a Langevin stage, by enough to spoil a diffusion coefficient.
  std::vector<double> relative;

  std::vector<double> total() const;
  void keep_lags(std::size_t lags);
};

enum class AtomSeries {
  displacements,  ///< (x(t + lag) - x(t))^2, of the unwrapped path.
  velocities      ///< v(t) v(t + lag)
};

/// Correlates each atom's series with itself, with every `stride`-th frame as an origin. It goes
/// through the file once for as many atoms as `settings.megabytes` holds.
std::vector<AtomGroup> correlate_atoms(const Trajectory& trajectory, const Sample& sample,
                                       const Settings& settings, AtomSeries series,
                                       std::size_t stride = 1);

/// The lags that are wanted, from 0 on: those up to --max-lag, or else `usual`.
std::size_t lag_count(const Settings& settings, double spacing, std::size_t usual,
                      std::size_t most);

/// Warns if a correlation that is to be integrated falls steeply by its first lag. Returns whether
/// so little is left that the integral means nothing.
bool warn_if_coarse(std::span<const double> correlation, std::string_view remedy);

/// All of the groups, which has no name, or those of one kind.
struct Subset {
  std::string name;
  std::vector<const AtomGroup*> groups;

  std::string column(const std::string& stem) const {
    return name.empty() ? stem : stem + "_" + name;
  }
  std::string label(const Sample& sample) const {
    return name.empty() && sample.mixed() ? "all" : name;
  }

  /// Of a curve that each group has.
  template <class CurveOf>
  MeanCurve mean(CurveOf curve_of) const {
    MeanCurve mean;
    for (const AtomGroup* group : groups)
      mean.add(std::invoke(curve_of, *group), group->atoms, group->kind);
    return mean;
  }
};

/// All atoms, and then each kind of a mixture.
std::vector<Subset> subsets_of(const std::vector<AtomGroup>& groups, const Sample& sample);

}  // namespace lockstep
