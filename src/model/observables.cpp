#include "model/observables.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace lockstep {

std::span<const ThermoColumn> standard_columns() {
  static constexpr auto columns = std::to_array<ThermoColumn>({
      {"temperature", [](const Thermo& t) { return t.temperature; }},
      {"potential", [](const Thermo& t) { return t.potential; }},
      {"kinetic", [](const Thermo& t) { return t.kinetic; }},
      {"total", [](const Thermo& t) { return t.potential + t.kinetic; }},
      {"pressure", [](const Thermo& t) { return trace(t.pressure) / 3; }},
      {"volume", [](const Thermo& t) { return t.volume; }},
  });
  return columns;
}

std::span<const ThermoColumn> further_columns() {
  static constexpr auto columns = std::to_array<ThermoColumn>({
      {"pxx", [](const Thermo& t) { return t.pressure[0].x; }},
      {"pyy", [](const Thermo& t) { return t.pressure[1].y; }},
      {"pzz", [](const Thermo& t) { return t.pressure[2].z; }},
      {"pxy", [](const Thermo& t) { return t.pressure[0].y; }},
      {"pxz", [](const Thermo& t) { return t.pressure[0].z; }},
      {"pyz", [](const Thermo& t) { return t.pressure[1].z; }},
      {"virial", [](const Thermo& t) { return t.virial; }},
      {"tail", [](const Thermo& t) { return t.tail; }},
      {"density", [](const Thermo& t) { return t.density; }},
  });
  return columns;
}

const ThermoColumn& further_column(std::string_view name) {
  return *std::ranges::find(further_columns(), name, &ThermoColumn::name);
}

Thermometer::Thermometer(const Model& model)
    : units_(model.units), atoms_(model.system.atoms.size()), volume_(model.system.box.volume()) {
  const std::vector<u64> census = model.system.census();
  for (std::size_t stage = 0; stage < std::max<std::size_t>(model.stages.size(), 1); ++stage)
    tails_.push_back(model.force_field.in_stage(stage).tail(census, volume_).value_or(Tail{}));
  double mass = 0;
  for (const Atom& atom : model.system.atoms) mass += atom.mass;
  density_ = (units_.reduced() ? static_cast<double>(atoms_) : mass * mass_density_unit) / volume_;
}

Thermo Thermometer::read(const Totals& totals, const Stage& stage, u64 step, double time) const {
  const double freedom = stage.degrees_of_freedom(atoms_);
  const Tail& beyond = tails_.at(stage.index);
  const Mat3 tail = {Vec3{beyond.pressure, 0, 0}, Vec3{0, beyond.pressure, 0},
                     Vec3{0, 0, beyond.pressure}};
  Mat3 pressure;
  for (std::size_t row = 0; row < 3; ++row) {
    pressure[row] = units_.pressure_per_density *
                    ((totals.kinetic[row] + totals.virial[row]) / volume_ + tail[row]);
  }
  return {.step = step,
          .time = time,
          .stage = stage.name,
          .temperature = freedom > 0 ? trace(totals.kinetic) / (freedom * units_.boltzmann) : 0,
          .potential =
              std::accumulate(totals.energies.begin(), totals.energies.end(), 0.0) + beyond.energy,
          .kinetic = trace(totals.kinetic) / 2,
          .volume = volume_,
          .density = density_,
          .virial = trace(totals.virial),
          .tail = beyond.energy,
          .pressure = pressure};
}

}  // namespace lockstep
