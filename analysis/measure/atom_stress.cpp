#include "measure/atom_stress.hpp"

#include <fmt/format.h>

#include "lockstep/errors.hpp"
#include "measure/voronoi_cells.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

double stressed_volume(const Contents& contents, const Snapshot& frame) {
  const std::optional<double> volume =
      contents.places.empty() ? volume_per_atom(frame, contents.dimension) : std::nullopt;
  if (volume) return *volume;
  throw InputError(fmt::format(
      "a stress needs the volume of an atom, and '{}' has {}. Give --atom-volume", contents.name,
      contents.places.empty() ? "no atom that others enclose" : "only a group"));
}

}  // namespace

StressUnit::StressUnit(const UnitSystem& units, int dimension)
    : symbol(Symbols(units, dimension).pressure) {
  if (!is_physical(units) || dimension == 2) return;
  symbol = "GPa";
  per_pressure = 1 / units.convert(1, symbol, Dimension::pressure);
}

std::vector<Mat3> atom_stresses(const Contents& contents, const Snapshot& frame,
                                const PropertyOptions& options) {
  if (frame.stresses.empty())
    throw InputError(fmt::format(
        "'{}' has no stresses at step {}. Run with output.trajectory.fields: [position, stress], "
        "and give the run's trajectory.h5",
        contents.name, frame.step));
  const double volume =
      options.atom_volume ? *options.atom_volume : stressed_volume(contents, frame);
  const double factor = StressUnit(contents.units, contents.dimension).per_pressure *
                        contents.units.pressure_per_density / volume;
  std::vector<Mat3> stresses(frame.stresses.size());
  const auto average = [&](u32 atom, std::span<const NearestAtoms::Neighbor> nearest) {
    for (std::size_t row = 0; row < 3; ++row) {
      Vec3 sum = frame.stresses[atom][row];
      for (const NearestAtoms::Neighbor& other : nearest) sum += frame.stresses[other.atom][row];
      stresses[atom][row] = factor / static_cast<double>(nearest.size() + 1) * sum;
    }
  };
  if (options.smoothing > 0) {
    NearestAtoms(frame.cell, frame.positions).each_atom(options.smoothing, average);
  } else {
    for (u32 atom = 0; atom < stresses.size(); ++atom) average(atom, {});
  }
  return stresses;
}

double part_of(const Mat3& stress, Property part, int dimension) {
  const auto& [x, y, z] = stress;
  const Vec3 shear = 0.5 * Vec3{x.y + y.x, x.z + z.x, y.z + z.y};
  if (part == Property::pressure) return -trace(stress) / dimension;
  if (part == Property::von_mises) {
    const Vec3 differences = {x.x - y.y, y.y - z.z, z.z - x.x};
    return std::sqrt(dot(differences, differences) / 2 + 3 * dot(shear, shear));
  }
  const std::array components = {x.x, y.y, z.z, shear.x, shear.y, shear.z};
  return components.at(static_cast<std::size_t>(part) -
                       static_cast<std::size_t>(Property::stress_xx));
}

}  // namespace lockstep
