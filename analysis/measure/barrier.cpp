// The energy along a nudged elastic band.
#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "formats/run_files.hpp"
#include "lockstep/errors.hpp"
#include "measure/analysis.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

/// The distance between two structures, in the space of all their coordinates.
double configuration_distance(const Snapshot& one, const Snapshot& other) {
  double sum = 0;
  for (std::size_t atom = 0; atom < one.positions.size(); ++atom)
    sum += std::pow(norm(one.cell.nearest_image(other.positions[atom] - one.positions[atom])), 2);
  return std::sqrt(sum);
}

/// A piecewise cubic through the images. It is flat at both ends and at each extremum, as the path
/// of least energy is, so it never passes the highest image.
Curve through_images(const std::vector<double>& x, const std::vector<double>& y) {
  const auto chord = [&](std::size_t n) { return (y[n + 1] - y[n]) / (x[n + 1] - x[n]); };
  const auto slope = [&](std::size_t n) {
    if (n == 0 || n + 1 == x.size() || !(chord(n - 1) * chord(n) > 0)) return 0.0;
    return 2 / (1 / chord(n - 1) + 1 / chord(n));
  };
  Curve curve;
  for (std::size_t n = 0; n + 1 < x.size(); ++n) {
    const double width = x[n + 1] - x[n];
    for (const double t : evenly_spaced(21, 0.05)) {
      curve.x.push_back(x[n] + t * width);
      curve.y.push_back(y[n] + (y[n + 1] - y[n]) * t * t * (3 - 2 * t) +
                        width * t * (1 - t) * ((1 - t) * slope(n) - t * slope(n + 1)));
    }
  }
  return curve;
}

}  // namespace

Result barrier(const std::vector<RecordedRun>& runs, const Settings& /*settings*/) {
  std::vector<double> distances, energies;
  std::vector<u64> images;
  std::optional<Snapshot> previous;
  for (const RecordedRun& run : runs) {
    const std::vector<Stage>& stages = run.table.timeline.stages;
    const std::optional<Band> band = stages.empty() ? std::nullopt : stages.back().band;
    if (!band) throw InputError("this run has no stage with 'neb'");
    if (band->images != runs.size() || band->image != images.size())
      throw InputError(
          fmt::format("a barrier needs the {} images of one band. Give the sweep's folder, and "
                      "choose among its bands with --runs",
                      band->images));
    images.push_back(band->image);
    energies.push_back(
        run.table.values("potential", run.rows({.stage = stages.back().name})).back());
    const Input input{.path = run.folder / run_files::checkpoint};
    Snapshot structure = open_checkpoint(input.path, input)->read(0, 0);
    distances.push_back(previous ? distances.back() + configuration_distance(*previous, structure)
                                 : 0);
    previous = std::move(structure);
  }
  std::vector<double> rises = energies;
  for (double& rise : rises) rise -= energies.front();
  const auto top = std::ranges::max_element(rises);
  if (top == rises.begin() || top + 1 == rises.end())
    warn("no image is higher than both ends, so the path has no saddle point");

  const Symbols symbols(runs.front().table.units);
  Curve line = through_images(distances, rises);
  line.color = ink;
  const Curve points{"", distances, rises, {}, Stroke::points, ink};
  return {images,
          {{"image", {images.begin(), images.end()}},
           {"distance", distances},
           {"energy", rises},
           {"potential", energies}},
          {{{with_unit("distance along the path", symbols.length),
             with_unit("energy", symbols.energy),
             {line, points}}}},
          {{"barrier", {*top}, symbols.energy},
           {"reverse_barrier", {*top - rises.back()}, symbols.energy},
           {"energy_change", {rises.back()}, symbols.energy},
           {"saddle_image", {static_cast<double>(top - rises.begin())}, ""}}};
}

}  // namespace lockstep
