// The thermal conductivity by Fourier's law, between a hot and a cold region.
#include <fmt/format.h>

#include <algorithm>

#include "lockstep/errors.hpp"
#include "measure/analysis.hpp"
#include "measure/conductivity_unit.hpp"

namespace lockstep {
namespace {
namespace two_baths {

bool has_regions(const Stage& stage) {
  return stage.steps > 0 && std::ranges::any_of(stage.thermostats, [](const Thermostat& one) {
           return one.region.has_value();
         });
}

/// Two slabs across one axis. Their places are those in the box that the run began with.
struct Baths {
  explicit Baths(const Stage& stage) {
    if (stage.thermostats.size() != 2 || stage.changes_box())
      throw InputError(
          "the stage needs two thermostats on regions, no other thermostat, and a fixed box");
    std::array baths = {stage.thermostats[0], stage.thermostats[1]};
    if (baths[0].temperature.from < baths[1].temperature.from) std::swap(baths[0], baths[1]);
    const Vec3 widths = baths[0].region.value_or(Zone{}).half_widths;
    axis = std::isfinite(widths.x) ? 0 : std::isfinite(widths.y) ? 1 : 2;
    for (std::size_t n = 0; n < baths.size(); ++n) {
      const Zone zone = baths[n].region.value_or(Zone{});
      bool slab = zone.round_axes == 0 && !zone.outside;
      for (std::size_t other = 0; other < 3; ++other)
        slab = slab && std::isfinite(zone.half_widths[other]) == (other == axis);
      if (!slab)
        throw InputError("both regions must be slabs across one axis, as in {block: {z: [0, 2]}}");
      if (baths[n].name.empty())
        throw InputError("the heat of a thermostat is recorded only if it has a 'name'");
      if (baths[n].temperature.from != baths[n].temperature.to ||
          baths[0].temperature == baths[1].temperature)
        throw InputError("the thermostats need two different, steady temperatures");
      columns[n] = "heat_" + baths[n].name;
      centers[n] = zone.center[axis];
      half_widths[n] = zone.half_widths[axis];
    }
  }

  std::size_t axis;
  std::array<std::string, 2> columns;  ///< Each array has the hot bath first.
  std::array<double, 2> centers{}, half_widths{};
};

/// The middle of a gap between the baths. The profile bends near a bath, so the ends are left out.
struct Stretch {
  double from, to;
  double period;  ///< This is zero along an open axis.

  /// Returns the image of a place that is in the stretch, or else NaN.
  double image_of(double place) const {
    if (period > 0) place -= period * std::floor((place - from) / period);
    return place >= from && place <= to ? place : NAN;
  }
};

std::vector<Stretch> stretches_of(const Baths& baths, double period, double strain) {
  std::vector<Stretch> stretches;
  for (std::size_t n = 0; n < 2; ++n) {
    const double start = strain * (baths.centers[n] + baths.half_widths[n]);
    double gap = strain * (baths.centers[1 - n] - baths.half_widths[1 - n]) - start;
    if (period > 0) gap -= period * std::floor(gap / period);
    if (gap > 0) stretches.push_back({start + 0.15 * gap, start + 0.85 * gap, period});
  }
  return stretches;
}

/// Fits the temperature in a stretch, which may pass a periodic face.
Line fit_stretch(const Result& profile, Stretch stretch) {
  std::vector<double> places, temperatures;
  for (std::size_t slab = 0; slab < profile.table.front().numbers.size(); ++slab) {
    const double place = stretch.image_of(profile.table.front().numbers[slab]);
    const double temperature = profile.column("temperature").numbers[slab];
    if (std::isnan(place) || !std::isfinite(temperature)) continue;
    places.push_back(place);
    temperatures.push_back(temperature);
  }
  if (places.size() < 3)
    throw InputError("too few slabs lie between the baths. Give more --bins, or use a longer box");
  return fit_line(places, temperatures);
}

/// Returns how much the box has been stretched along an axis since the run began.
double strain_before(const Stage& stage, const Trajectory& trajectory, const Cell& cell,
                     std::size_t axis) {
  const Contents& contents = trajectory.contents();
  const std::span earlier = std::span(contents.timeline.stages).first(stage.index + 1);
  if (!cell.periodic()[axis] || std::ranges::none_of(earlier, &Stage::leaves_another_box)) return 1;
  return cell.box().vectors()[axis][axis] /
         recorded_model(contents.deck, contents.name).system.box.vectors()[axis][axis];
}

Result measure(const ThermoTable& table, const Trajectory& trajectory, const Stage& stage,
               Settings settings) {
  const Baths baths(stage);
  const Timeline& timeline = trajectory.contents().timeline;
  settings.axis = std::string(1, "xyz"[baths.axis]);
  settings.frames.stage = stage.name;
  std::vector<u64> frames = choose_frames(timeline, settings.frames);
  // The profile takes time to build up.
  if (settings.frames.frames.empty() && settings.frames.time.empty())
    frames.erase(frames.begin(), frames.begin() + std::ssize(frames) / 4);
  if (frames.size() < 2 * time_blocks || !trajectory.has(velocities_field, frames.back()))
    throw InputError(
        fmt::format("the profile needs {} frames or more with velocities. Set output.trajectory: "
                    "{{every: 100, fields: [position, velocity]}}",
                    2 * time_blocks));
  const Cell cell = trajectory.cell(frames.back());
  if (cell.box().tilted()) throw InputError("the profile needs a box with right angles");
  const double period = cell.periodic()[baths.axis] ? cell.box().widths()[baths.axis] : 0;
  const std::vector<Stretch> stretches =
      stretches_of(baths, period, strain_before(stage, trajectory, cell, baths.axis));

  const auto profile_of = [&](std::span<const u64> chosen) {
    settings.frames = {.frames = fmt::format("{}:{}:{}", chosen.front(), chosen.back() + 1,
                                             chosen[1] - chosen[0])};
    return profile(trajectory, settings);
  };
  WeightedMean power, gradient;
  for (const std::span<const u64> block : blocks_of(frames, time_blocks)) {
    const std::vector<u64> rows =
        choose_frames(table.timeline, {.time = fmt::format("{}:{}", timeline.times[block.front()],
                                                           timeline.times[block.back()])});
    if (rows.size() < 2) throw InputError("thermo.csv needs rows as often as there are frames");
    const auto rate = [&](const std::string& column) {
      return fit_line(table.values("time", rows), table.values(column, rows)).slope;
    };
    power.add((rate(baths.columns[0]) - rate(baths.columns[1])) / 2);
    const Result own = profile_of(block);
    double sum = 0;
    for (const Stretch stretch : stretches) sum += std::abs(fit_stretch(own, stretch).slope);
    gradient.add(sum / static_cast<double>(stretches.size()));
  }

  Result result = profile_of(frames);
  const std::vector<double>& places = result.table.front().numbers;
  const double area = result.column("slab_volume").numbers.front() / (places[1] - places[0]);
  const Estimate heat = power.estimate(), slope = gradient.estimate();
  const ConductivityUnit unit(table.units, table.dimension);
  const double value =
      unit.per_native * heat.value / (area * static_cast<double>(stretches.size()) * slope.value);
  const Symbols symbols(table.units, table.dimension);
  result.findings = {
      {"conductivity",
       {value, std::abs(value) * std::hypot(heat.error / heat.value, slope.error / slope.value)},
       unit.symbol},
      {"power", heat, symbols.energy + "/" + symbols.time},
      {"gradient", slope, symbols.temperature + "/" + symbols.length}};

  Panel panel = result.figure.panels.at(1);
  panel.level.reset();
  panel.note = fmt::format("κ = {} {}", result.findings.front().estimate.text(), unit.symbol);
  for (const Stretch stretch : stretches) {
    const Line line = fit_stretch(result, stretch);
    Curve fit{.x = places, .stroke = Stroke::dashed, .color = ink};
    for (const double place : places)
      fit.y.push_back(line.intercept + line.slope * stretch.image_of(place));
    panel.curves.push_back(fit);
  }
  result.figure = {{panel}};
  return result;
}

}  // namespace two_baths
}  // namespace

Result conductivity(const Input& input, const Settings& settings) {
  const ThermoTable table = read_thermo_table(input);
  const std::vector<Stage> stages =
      stages_between(table.timeline, choose_frames(table.timeline, settings.frames));
  const auto driven = std::find_if(stages.rbegin(), stages.rend(), two_baths::has_regions);
  if (driven == stages.rend()) return green_kubo_conductivity(table, settings);
  return two_baths::measure(table, *open_trajectory(input), *driven, settings);
}

}  // namespace lockstep
