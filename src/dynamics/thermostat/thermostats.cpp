#include "dynamics/thermostat/thermostats.hpp"

#include <algorithm>

#include "dynamics/draws.hpp"
#include "dynamics/zones/zones.hpp"

namespace lockstep {
namespace {

static_assert(most_thermostats == MOST_THERMOSTATS);

u32 account_of(const Thermostat& thermostat, const RunningTotals& running) {
  if (thermostat.name.empty()) return thermostat.group;
  const auto bath = std::ranges::find(running.baths, thermostat.name) - running.baths.begin();
  return running.heat_of_bath(static_cast<std::size_t>(bath)) - RunningTotals::heat_of_group(0);
}

}  // namespace

// Each part of the splitting keeps the canonical distribution, whatever the period. It only has to
// be short against tau, for tau to mean what it says. These periods fall on the steps of the
// barostat's usual ones.
u32 coupling_period(const Thermostat& thermostat, double timestep) {
  if (thermostat.has_friction()) return 1;
  for (const u32 period : {20, 10, 5, 2}) {
    if (period * timestep * thermostat.style->couplings_per_tau <= 1.001 * thermostat.tau)
      return period;
  }
  return 1;
}

void describe_thermostats(ReplicaDynamics& own) {
  const std::vector<std::array<i64, 3>> chains = own.system.extended.get(state_keys::chains);
  const double timestep = own.stage.timestep;
  for (const Thermostat& thermostat : own.stage.thermostats) {
    const u32 n = own.record.thermostat_count++;
    const ThermostatStyle::Rates rates =
        thermostat.style->rates(coupling_period(thermostat, timestep) * timestep / thermostat.tau);
    own.record.thermostats[n] = {.kind = thermostat.style->kernel,
                                 .group = thermostat.group,
                                 .freedom = portable::to_float(own.setting.freedom.degrees(
                                     own.stage, thermostat.group, thermostat.axes)),
                                 .damping = portable::to_float(rates.damping),
                                 .substeps = rates.substeps,
                                 .spared_axes = all_axes & ~thermostat.axes,
                                 .zoned = thermostat.region.has_value(),
                                 .account = account_of(thermostat, own.setting.running)};
    if (thermostat.region) own.record.zones[n] = zone_record(*thermostat.region, own.system);
    if (thermostat.axes != all_axes) own.record.partial_thermostats = 1;
    if (n < chains.size()) std::ranges::copy(chains[n], own.record.thermostats[n].chain);
    if (thermostat.scales_velocities()) own.record.watched_groups |= 1u << thermostat.group;
  }
}

void read_chains(ExtendedState& state, const kernel::host::DynamicsRecord& record) {
  std::vector<std::array<i64, 3>> chains = state.get(state_keys::chains);
  for (std::size_t n = 0; n < chains.size(); ++n)
    std::ranges::copy(record.thermostats[n].chain, chains[n].begin());
  state.set(state_keys::chains, chains);
}

void add_thermostats(kernel::host::Coupling& coupling, const ReplicaDynamics& own, u64 step) {
  for (u32 n = 0; n < own.stage.thermostats.size(); ++n) {
    const Thermostat& thermostat = own.stage.thermostats[n];
    const kernel::host::ThermostatRecord& record = own.record.thermostats[n];
    if (!thermostat.scales_velocities() || record.freedom == 0 ||
        step % coupling_period(thermostat, own.stage.timestep) != 0)
      continue;
    Draws draws(own.setting.seed, kernel::host::RANDOM_THERMOSTAT, n, step);
    const ThermostatStyle::Drive drive = thermostat.style->drive(
        own.thermal_energy(thermostat.temperature, step), record.damping, record.freedom, draws);
    coupling.thermostats |= 1u << n;
    coupling.thermal[n] = portable::to_float(drive.thermal);
    coupling.kick[n] = portable::to_float(drive.kick);
  }
}

}  // namespace lockstep
