#include "dynamics/dynamics_state.hpp"

#include <algorithm>

#include "core/portable_math.hpp"
#include "dynamics/zones/zones.hpp"
#include "state/replica_record.hpp"

namespace lockstep {

DynamicsSetting::DynamicsSetting(const Model& model)
    : units(model.units),
      seed(model.seed),
      walls(model.walls),
      freedom(model.census().freedom),
      tails(unit_tails(model)),
      cutoff(model.force_field.longest_cutoff()),
      group_count(static_cast<u32>(model.groups.size())),
      sums_heat_and_work(model.output.thermo && model.output.thermo->needs_heat_and_work()),
      running(model),
      ladder(model.replica_index.value_or(ReplicaIndex{}).ladder) {
  for (const Stage& stage : model.stages)
    stage_cutoffs.push_back(model.force_field.in_stage(stage.index).longest_cutoff());
  for (const std::string& column : model.output.thermo.value_or(ThermoOutput{}).columns) {
    for (u32 group = 1; group < group_count; ++group) {
      if (column.ends_with('_' + model.groups[group])) reported_groups |= 1u << group;
    }
  }
}

DynamicsState::DynamicsState(DeviceState& atoms, Tally& totals,
                             std::span<const Model* const> models)
    : state(atoms), tally(totals) {
  for (const Model* model : models)
    replicas.push_back({DynamicsSetting(*model), state.metadata[replicas.size()]});
}

void DynamicsState::renew() {
  using portable::to_float;
  std::vector<u32> members;
  for (u32 replica = 0; replica < replicas.size(); ++replica) {
    auto& [setting, system, stage, record] = replicas[replica];
    const std::array<bool, 3>& open = system.boundary.open;
    record = {.list_inverse = kernel::host::inverse_of(
                  box_matrix_of(state.boxes[replica].aligned(), 1), 0x1p32f),
              .first_box = box_matrix_of(first_vectors(system), 0x1p-32),
              .open_axes = u32{open[0]} | u32{open[1]} << 1 | u32{open[2]} << 2,
              .volume_share = to_float(system.boundary.volume_share()),
              .cutoff = to_float(stage.index < setting.stage_cutoffs.size()
                                     ? setting.stage_cutoffs[stage.index]
                                     : setting.cutoff),
              .searches_images = state.searches_images && !state.domain.split(),
              .half_step = to_float(half_step_of(stage)),
              .energy_quantum = to_float(setting.units.energy_quantum),
              .frozen_axes = setting.freedom.frozen_axes({}, 1),
              .group_count = setting.group_count,
              .watched_groups = setting.reported_groups,
              .sums_heat_and_work = setting.sums_heat_and_work,
              .half_step_kinetic = stage.half_step_kinetic,
              .first_total = replica * tally.total_count() + tally.first_extra()};
    if (!system.groups.empty()) members.resize(u64{replica} * state.slots);
    members.insert(members.end(), system.groups.begin(), system.groups.end());
  }
  groups.assign(members);
}

void DynamicsState::prepare() {
  for (u32 replica = 0; replica < replicas.size(); ++replica) {
    const ReplicaDynamics& own = replicas[replica];
    kernel::Replica& record = state.records[replica];
    record.box = box_matrix_of(own.system.box.aligned(), 0x1p-32);
    set_dynamics(record, state.units, own.system.box, own.stage);
    if (own.stage.changes_box()) kernel::host::follow_edges(&record, &own.record);
  }
  tally.clear();
}

void DynamicsState::send() {
  std::vector<kernel::host::DynamicsRecord> all(replicas.size());
  std::ranges::transform(replicas, all.begin(), &ReplicaDynamics::record);
  records.upload(all);
}

void DynamicsState::fetch() {
  const std::vector<kernel::host::DynamicsRecord> all = records.download();
  for (u32 replica = 0; replica < replicas.size(); ++replica)
    replicas[replica].record = all[replica];
}

u32 DynamicsState::summing_items() const {
  const u32 atoms_each = state.device.info().gpu ? std::clamp(state.atoms >> 16, 1u, 16u) : 16;
  return divide_up(state.atoms, atoms_each);
}

}  // namespace lockstep
