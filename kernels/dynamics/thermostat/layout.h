/* What the host shares with the kernels of thermostats. */

#define MOST_THERMOSTATS 8u
#define CHAIN_LINKS 3u

enum ThermostatKind { THERMOSTAT_LANGEVIN, THERMOSTAT_BUSSI, THERMOSTAT_NOSE_HOOVER };

/* One thermostat. Groups are numbered from 1, and group 0 is all atoms. */
typedef struct ThermostatRecord {
  i64 chain[CHAIN_LINKS]; /* the links' velocities times tau, in 2^-40 */
  u32 kind;
  u32 group;
  float freedom;
  float damping; /* Langevin: as in Replica. Bussi: 1 - exp(-period / tau). Chain: substep / tau */
  float noise_variance; /* Langevin: as in Replica */
  float scale_less_one; /* what the last coupling multiplies velocities by, less 1 */
  u32 substeps;
  u32 spared_axes; /* bits of those that it leaves alone */
  u32 zoned;       /* 1 if it acts only in its Zone */
  u32 account;     /* which heat total it adds to */
} ThermostatRecord;
