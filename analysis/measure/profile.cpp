#include <fmt/format.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "lockstep/errors.hpp"
#include "measure/sample.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

/// Sums over the atoms of a slab, in one frame.
struct Slab {
  std::vector<double> kinds;
  double atoms = 0;
  double massive = 0;  ///< Virtual sites have no degrees of freedom.
  double mass = 0;
  Vec3 momentum;
  double twice_kinetic = 0;
};

std::vector<Slab> slabs_of(const Snapshot& frame, const Contents& contents, const Sample& sample,
                           std::size_t axis, std::size_t bins, bool centred) {
  const double shift = centred ? 0.5 - centre_of_mass(frame, contents, sample.atoms)[axis] : 0;
  std::vector<Slab> slabs(bins, {std::vector<double>(sample.kinds.size())});
  for (std::size_t index = 0; index < sample.atoms.size(); ++index) {
    const u32 atom = sample.atoms[index];
    // Rounding must not split a plane of a lattice that lies on a slab's face.
    double place = frame.cell.fractions(frame.positions[atom])[axis] + shift + 1e-6;
    if (frame.cell.periodic()[axis]) place -= std::floor(place);
    if (place < 0 || place > 1) continue;
    Slab& slab =
        slabs[std::min(static_cast<std::size_t>(place * static_cast<double>(bins)), bins - 1)];
    ++slab.atoms;
    slab.massive += contents.mass(atom) > 0 ? 1 : 0;
    ++slab.kinds[sample.kind_of[index]];
    slab.mass += contents.mass(atom);
    if (frame.velocities.empty()) continue;
    const Vec3 velocity = frame.velocities[atom];
    slab.momentum += contents.mass(atom) * velocity;
    slab.twice_kinetic += contents.mass(atom) * dot(velocity, velocity);
  }
  return slabs;
}

/// A quantity is a ratio of two sums over frames, so that a slab that is mostly empty has no bias.
struct Quantity {
  std::string name;
  std::function<std::pair<double, double>(const Slab&, double volume, bool moving)> ratio;
  std::vector<WeightedMean> means;

  std::vector<double> all(double Estimate::*part) const {
    std::vector<double> values(means.size());
    std::ranges::transform(means, values.begin(),
                           [&](const WeightedMean& mean) { return mean.estimate().*part; });
    return values;
  }
};

std::vector<Quantity> quantities_of(const Contents& contents, const Sample& sample,
                                    bool with_velocities) {
  const UnitSystem& units = contents.units;
  const bool weighed = !contents.masses.empty();
  std::vector<Quantity> all = {{"density", [](const Slab& slab, double volume, bool) {
                                  return std::pair(slab.atoms, volume);
                                }}};
  if (with_velocities && (weighed || !is_physical(units))) {
    // The slab's own flow is no heat, and takes one atom's degrees of freedom.
    all.push_back({"temperature", [&](const Slab& slab, double, bool moving) {
                     if (!moving || slab.massive < 2) return std::pair(0.0, 0.0);
                     return std::pair(
                         units.energy_per_mv2 *
                             (slab.twice_kinetic - dot(slab.momentum, slab.momentum) / slab.mass),
                         units.boltzmann * contents.dimension * (slab.massive - 1));
                   }});
  } else {
    warn(fmt::format("there is no temperature, since '{}' has no {}", contents.name,
                     with_velocities ? "masses" : "velocities"));
  }
  if (weighed) {
    const double unit = is_physical(units) && contents.dimension == 3 ? mass_density_unit : 1;
    all.push_back({"mass_density", [unit](const Slab& slab, double volume, bool) {
                     return std::pair(unit * slab.mass, volume);
                   }});
  }
  for (int axis = 0; with_velocities && axis < contents.dimension; ++axis) {
    all.push_back({fmt::format("v{}", "xyz"[axis]), [axis](const Slab& slab, double, bool moving) {
                     return std::pair(slab.momentum[static_cast<std::size_t>(axis)],
                                      moving ? slab.mass : 0);
                   }});
  }
  for (std::size_t kind = 0; sample.mixed() && kind < sample.kinds.size(); ++kind)
    all.push_back({"density_" + sample.kinds[kind], [kind](const Slab& slab, double volume, bool) {
                     return std::pair(slab.kinds[kind], volume);
                   }});
  return all;
}

Figure figure_of(const Contents& contents, const Sample& sample, const std::string& axis,
                 const std::vector<double>& place, const std::vector<Quantity>& quantities) {
  const Symbols symbols(contents.units, contents.dimension);
  const auto curve = [&](const std::string& label, const Quantity& quantity) {
    return Curve{label, place, quantity.all(&Estimate::value), quantity.all(&Estimate::error)};
  };
  const std::string across = with_unit(axis, symbols.length);
  Figure figure{{{.x_label = across,
                  .y_label = with_unit("density", symbols.per_volume),
                  .curves = {curve(sample.mixed() ? "all" : "", quantities.front())},
                  .level = 0}},
                2};
  for (const Quantity& quantity : quantities) {
    if (quantity.name.starts_with("density_") && sample.kinds.size() < 8)
      figure.panels.front().curves.push_back(curve(quantity.name.substr(8), quantity));
    if (quantity.name == "temperature")
      figure.panels.push_back({.x_label = across,
                               .y_label = with_unit("temperature", symbols.temperature),
                               .curves = {curve("", quantity)},
                               .level = 0});
  }
  return figure;
}

}  // namespace

Result profile(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  const Sample sample(trajectory, settings);
  const auto axis = static_cast<std::size_t>(settings.axis.at(0) - 'x');
  if (axis >= static_cast<std::size_t>(contents.dimension))
    throw InputError("this system is flat. Give --axis x or y");
  const auto bins =
      settings.bins.value_or(static_cast<u32>(std::clamp(sample.size() / 20, 10.0, 100.0)));
  std::vector<Quantity> quantities =
      quantities_of(contents, sample, std::ranges::any_of(sample.frames, [&](u64 frame) {
                      return trajectory.has(velocities_field, frame);
                    }));

  WeightedMean width;
  double outside = 0;
  Progress progress("profile", sample.frames.size());
  for (const std::span<const u64> block : blocks_of(sample.frames, time_blocks)) {
    std::vector<std::pair<double, double>> sums(quantities.size() * bins);
    for (const u64 index : block) {
      const Snapshot frame = trajectory.read(index, velocities_field);
      const std::vector<Slab> slabs =
          slabs_of(frame, contents, sample, axis, bins, settings.center);
      outside += sample.size();
      for (const Slab& slab : slabs) outside -= slab.atoms;
      width.add(frame.cell.box().widths()[axis] / bins);
      for (std::size_t at = 0; at < sums.size(); ++at) {
        const auto [above, below] = quantities[at / bins].ratio(
            slabs[at % bins], frame.cell.box().volume() / bins, !frame.velocities.empty());
        sums[at] = {sums[at].first + above, sums[at].second + below};
      }
      progress.advance();
    }
    for (std::size_t at = 0; at < sums.size(); ++at) {
      quantities[at / bins].means.resize(bins);
      quantities[at / bins].means[at % bins].add(sums[at].first / sums[at].second, sums[at].second);
    }
  }

  if (outside > 0) {
    warn(fmt::format(
        "{:.3g}% of the atoms are outside the box along this open axis, and are left out",
        100 * outside / sample.size() / static_cast<double>(sample.frames.size())));
  }
  const double step = width.estimate().value;
  const Cell cell = trajectory.cell(sample.frames.front());
  const std::vector<double> place =
      evenly_spaced(bins, step, step * (0.5 - bins * cell.fractions({})[axis]));
  Result result{sample.frames,
                {{settings.axis, place}},
                figure_of(contents, sample, settings.axis, place, quantities)};
  for (const Quantity& quantity : quantities)
    result.table.push_back({quantity.name, quantity.all(&Estimate::value)});
  for (const Quantity& quantity : quantities) {
    if (sample.frames.size() > 1 && (quantity.name == "density" || quantity.name == "temperature"))
      result.table.push_back({quantity.name + "_error", quantity.all(&Estimate::error)});
  }
  return result;
}

}  // namespace lockstep
