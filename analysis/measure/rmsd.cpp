#include "cli/terminal.hpp"
#include "measure/conformation.hpp"
#include "source/rigid_body.hpp"
#include "source/symbols.hpp"

namespace lockstep {

Result root_mean_square_deviation(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  FittedFrames sample(trajectory, settings);
  const auto deviation = [&](const Snapshot& frame, const std::vector<u32>& atoms) {
    const std::vector<double> weights =
        weights_of(contents, atoms, settings.superposition.mass_weighted);
    double sum = 0;
    for (std::size_t n = 0; n < atoms.size(); ++n) {
      const Vec3 apart = frame.positions[atoms[n]] - sample.reference().positions[atoms[n]];
      sum += weights[n] * dot(apart, apart);
    }
    return std::sqrt(sum);
  };
  const bool fits_others = !sample.fitted().empty() && sample.fitted() != sample.atoms();
  std::vector<double> measured, fitted;
  Progress progress("rmsd", sample.frames().size());
  for (const u64 index : sample.frames()) {
    const Snapshot frame = sample.read(index);
    measured.push_back(deviation(frame, sample.atoms()));
    if (fits_others) fitted.push_back(deviation(frame, sample.fitted()));
    progress.advance();
  }

  const std::string unit = Symbols(contents.units).length;
  Result result = time_series(contents, sample.frames(), with_unit("RMSD", unit));
  add_series(result, "rmsd", measured, unit, fits_others ? "selected atoms" : "");
  result.findings.push_back({"rmsd_last", {measured.back()}, unit});
  result.findings.push_back({"rmsd_max", {std::ranges::max(measured)}, unit});
  if (fits_others) add_series(result, "rmsd_fit", fitted, unit, "fitted atoms");
  result.atoms = sample.atoms().size();
  return result;
}

}  // namespace lockstep
