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
      {"pressure", [](const Thermo& t) { return t.mean_pressure(); }},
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
      {"conserved", [](const Thermo& t) { return t.potential + t.kinetic - t.heat - t.work; }},
      {"heat", [](const Thermo& t) { return t.heat; }},
      {"work", [](const Thermo& t) { return t.work; }},
      {"swaps", [](const Thermo& t) { return static_cast<double>(t.swaps); }},
      {"timestep", [](const Thermo& t) { return t.timestep; }},
      {"walls", [](const Thermo& t) { return t.walls; }},
      {"restraints", [](const Thermo& t) { return t.restraints; }},
      {"restraint", [](const Thermo& t) { return t.restraints; }},
      {"heat_flux_x", [](const Thermo& t) { return t.heat_flux.x; }},
      {"heat_flux_y", [](const Thermo& t) { return t.heat_flux.y; }},
      {"heat_flux_z", [](const Thermo& t) { return t.heat_flux.z; }},
      {"indenter", [](const Thermo& t) { return t.indenter.energy; }},
      {"indenter_x", [](const Thermo& t) { return t.indenter_center.x; }},
      {"indenter_y", [](const Thermo& t) { return t.indenter_center.y; }},
      {"indenter_z", [](const Thermo& t) { return t.indenter_center.z; }},
      {"indenter_fx", [](const Thermo& t) { return t.indenter.force.x; }},
      {"indenter_fy", [](const Thermo& t) { return t.indenter.force.y; }},
      {"indenter_fz", [](const Thermo& t) { return t.indenter.force.z; }},
      {"lx", [](const Thermo& t) { return t.shape.edges[0]; }},
      {"ly", [](const Thermo& t) { return t.shape.edges[1]; }},
      {"lz", [](const Thermo& t) { return t.shape.edges[2]; }},
      {"xy", [](const Thermo& t) { return t.shape.edges[3]; }},
      {"xz", [](const Thermo& t) { return t.shape.edges[4]; }},
      {"yz", [](const Thermo& t) { return t.shape.edges[5]; }},
      {"strain_x", [](const Thermo& t) { return t.shape.strain[0]; }},
      {"strain_y", [](const Thermo& t) { return t.shape.strain[1]; }},
      {"strain_z", [](const Thermo& t) { return t.shape.strain[2]; }},
      {"strain_xy", [](const Thermo& t) { return t.shape.strain[3]; }},
      {"strain_xz", [](const Thermo& t) { return t.shape.strain[4]; }},
      {"strain_yz", [](const Thermo& t) { return t.shape.strain[5]; }},
  });
  return columns;
}

double Thermo::column(const std::string& name) const {
  const auto known = std::ranges::find(further_columns(), name, &ThermoColumn::name);
  return known != further_columns().end() ? known->value(*this) : by_name.at(name);
}

Shape shape_of(const System& system, const UpperTriangular& edges) {
  const std::array<double, 3>& filled = system.boundary.filled;
  Shape shape{.volume = edges[0] * edges[1] * edges[2] * system.boundary.volume_share()};
  for (std::size_t n = 0; n < 6; ++n) shape.edges[n] = edges[n] * filled[upper_column[n]];
  if (const auto unstrained = system.extended.first(state_keys::unstrained_box))
    shape.strain = strain_between(*unstrained, edges);
  return shape;
}

std::vector<Mat3> atom_stresses(const Frame& frame, const Model& model) {
  const System& system = frame.system;
  const Freedom freedom(model.system, model.walls);
  const Stage stage = model.stages.empty() ? Stage{} : model.stages.at(frame.stage);
  std::vector<Mat3> stresses(system.atoms.size());
  for (std::size_t id = 0; id < stresses.size(); ++id) {
    Atom atom = system.atoms[id];
    const u32 frozen = freedom.frozen_axes(stage, system.groups_of(id));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if ((frozen >> axis & 1) != 0) atom.velocity[axis] = 0;
    }
    const Vec3 v = system.velocity_of(atom);
    for (std::size_t row = 0; row < 3; ++row) {
      stresses[id][row] = -(model.units.energy_per_mv2 * atom.mass * v[row]) * v -
                          frame.results.virials.at(id)[row];
    }
  }
  return stresses;
}

std::vector<ForceColumn> force_columns(const ForceField& force_field) {
  std::vector<ForceColumn> columns;
  const auto add = [&](const auto& named, std::vector<double> Totals::*values) {
    for (std::size_t index = 0; index < named.size(); ++index) {
      auto column = std::ranges::find(columns, named[index].name, &ForceColumn::name);
      if (column == columns.end()) column = columns.insert(column, {named[index].name, values});
      if (column->values == values) column->indices.push_back(index);
    }
  };
  add(force_field.entries, &Totals::energies);
  add(force_field.quantities(), &Totals::quantities);
  return columns;
}

std::vector<Tail> unit_tails(const Model& model) {
  const std::vector<u64> species_counts =
      model.outlined ? model.outlined->species_counts : model.system.species_counts();
  std::vector<Tail> tails(std::max<std::size_t>(model.stages.size(), 1));
  for (std::size_t stage = 0; stage < tails.size(); ++stage)
    tails[stage] = model.force_field.in_stage(stage).tail(species_counts, 1).value_or(Tail{});
  return tails;
}

Thermometer::Thermometer(const Model& model)
    : units_(model.units),
      groups_(model.groups),
      baths_(model.baths()),
      dimension_(model.system.boundary.dimension()),
      shape_(shape_of(model.system, upper_of(model.system.box.aligned()))),
      tails_(unit_tails(model)),
      force_columns_(force_columns(model.force_field)) {
  const std::vector<std::string> wanted = model.output.thermo.value_or(ThermoOutput{}).columns;
  std::erase_if(force_columns_, [&](const ForceColumn& column) {
    return std::ranges::count(wanted, column.name) == 0;
  });
  const std::vector<ForceQuantity> quantities = model.force_field.quantities();
  for (std::size_t index = 0; index < quantities.size(); ++index) {
    if (quantities[index].work) work_quantities_.push_back(index);
  }
  const Census census = model.census();
  freedom_ = census.freedom;
  amount_ = units_.reduced() ? static_cast<double>(census.atoms) : census.mass * mass_density_unit;
}

Thermo Thermometer::read(const Totals& totals, const Stage& stage, u64 step, double time) const {
  const Shape shape = totals.shape.value_or(shape_);
  const double tail_energy = tails_.at(stage.index).energy / shape.volume;
  const double tail_pressure = tails_.at(stage.index).pressure / shape.volume / shape.volume;
  const Mat3 tail = {Vec3{tail_pressure, 0, 0}, Vec3{0, tail_pressure, 0},
                     Vec3{0, 0, tail_pressure}};
  Mat3 pressure;
  for (std::size_t row = 0; row < 3; ++row) {
    pressure[row] = units_.pressure_per_density *
                    ((totals.kinetic[row] + totals.virial[row]) / shape.volume + tail[row]);
  }
  const auto temperature = [&](double twice_kinetic, u32 group) {
    const double freedom = freedom_.degrees(stage, group);
    return freedom > 0 ? twice_kinetic / (freedom * units_.boltzmann) : 0;
  };
  Thermo row{.step = step,
             .time = time,
             .timestep = stage.timestep,
             .stage = stage.name,
             .temperature = temperature(trace(totals.kinetic), 0),
             .potential = std::accumulate(totals.energies.begin(), totals.energies.end(), 0.0) +
                          tail_energy + totals.walls + totals.restraints + totals.indenter.energy,
             .kinetic = trace(totals.kinetic) / 2,
             .volume = shape.volume,
             .density = amount_ / shape.volume,
             .virial = trace(totals.virial),
             .tail = tail_energy,
             .pressure = pressure,
             .dimension = dimension_,
             .walls = totals.walls,
             .restraints = totals.restraints,
             .work = totals.work,
             .swaps = totals.swaps,
             .heat_flux = totals.heat_flux,
             .indenter = totals.indenter,
             .shape = shape};
  if (stage.indenter) row.indenter_center = stage.indenter->center_after(stage.elapsed(step));
  for (const std::size_t index : work_quantities_) row.work += totals.quantities[index];
  for (const ForceColumn& column : force_columns_) {
    for (const std::size_t index : column.indices)
      row.by_name[column.name] += (totals.*column.values)[index];
  }
  for (u32 group = 0; group < totals.groups.size(); ++group) {
    const GroupTotals& own = totals.groups[group];
    row.heat += own.heat;
    const std::array values = {temperature(own.twice_kinetic, group),
                               own.twice_kinetic / 2,
                               own.heat,
                               own.force.x,
                               own.force.y,
                               own.force.z};
    for (std::size_t n = 0; group > 0 && n < values.size(); ++n)
      row.by_name[std::string(group_quantities[n]) + '_' + groups_[group]] = values[n];
  }
  for (std::size_t bath = 0; bath < baths_.size(); ++bath) {
    const double heat = bath < totals.bath_heats.size() ? totals.bath_heats[bath] : 0;
    row.heat += heat;
    row.by_name["heat_" + baths_[bath]] = heat;
  }
  return row;
}

}  // namespace lockstep
