/* The choice among the thermostats that scale velocities. */
#include "dynamics/thermostat/bussi.h"
#include "dynamics/thermostat/nose_hoover.h"

/* Returns what thermostat `n` multiplies velocities by, less 1. */
FUNCTION float scale_less_one_of(GLOBAL ThermostatRecord* thermostat,
                                 GLOBAL const Coupling* coupling, u32 n, float kinetic) {
  switch ((enum ThermostatKind)thermostat->kind) {
    case THERMOSTAT_LANGEVIN:
      break; /* It acts within the step. */
    case THERMOSTAT_BUSSI:
      return bussi_scale_less_one(kinetic, thermostat->damping, coupling->kick[n],
                                  coupling->thermal[n]);
    case THERMOSTAT_NOSE_HOOVER:
      return chain_scale_less_one(thermostat, kinetic, coupling->thermal[n]);
  }
  return 0.0f;
}

/* `sample` has the totals of all replicas, and `totals` those of this one. */
FUNCTION void couple_thermostats(GLOBAL DynamicsRecord* dynamics, GLOBAL const Coupling* coupling,
                                 GLOBAL const i64* sample, GLOBAL const i64* totals,
                                 GLOBAL i64* stripes, bool accumulates) {
  for (u32 n = 0u; n < dynamics->thermostat_count; ++n) {
    GLOBAL ThermostatRecord* thermostat = dynamics->thermostats + n;
    thermostat->scale_less_one = 0.0f;
    if (!has_bit(coupling->thermostats, n)) continue;
    const u32 own = group_total(dynamics, thermostat->group);
    const float quanta =
        0.5f * (thermostat->spared_axes != 0u ? total_in(sample, own + GROUP_THERMAL)
                : thermostat->group > 0u
                    ? total_in(sample, own + GROUP_KINETIC)
                    : total_in(totals, TOTAL_KINETIC) + total_in(totals, TOTAL_KINETIC + 1u) +
                          total_in(totals, TOTAL_KINETIC + 2u));
    const float kinetic = quanta * dynamics->energy_quantum;
    const float scale_less_one = scale_less_one_of(thermostat, coupling, n, kinetic);
    thermostat->scale_less_one = scale_less_one;
    if (accumulates)
      add_term(stripes, heat_total(dynamics, thermostat->account), 0u,
               quanta * scale_less_one * (2.0f + scale_less_one));
  }
}
