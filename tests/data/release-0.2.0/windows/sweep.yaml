# The sweep as Lockstep ran it, with runs: 2
# Its paths are relative to the original deck. Each run's folder has a deck that stands alone.
# It began under arithmetic 3 or later.
units: real
system:
  water: {model: tip4p-2005, molecules: 64, density: 1 g/cm3}
  velocities: {temperature: 300}
groups:
  solute:
    ids: [1, 2, 3, 4]
forces:
  - {type: topology, cutoff: 5.5}
alchemy:
  decouple: solute
  windows:
    coul: [0, 0.2]
    vdw: [0, 0]
exchange: {every: 5}
run:
  - steps: 40
    timestep: 1 fs
    thermostat: {type: langevin, temperature: 300, tau: 0.1 ps}
output:
  thermo: {every: 5}
  trajectory:
    every: 10
    fields: [velocity]
