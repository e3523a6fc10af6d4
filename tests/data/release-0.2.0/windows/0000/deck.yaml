# The deck as Lockstep ran it.
# It began under arithmetic 3 or later.
# In its sweep, this run is rung 0 of the 2 in ladder 0, and exchanges every 5 steps.
# In arithmetic 3, the topology gave 160e462b79dfd8c7
units: real
system:
  water: {model: tip4p-2005, molecules: 64, density: 1 g/cm3, salt: 0}
  velocities: {temperature: 300}
groups:
  solute:
    ids: [1, 2, 3, 4]
forces:
  - {type: topology, cutoff: 5.5, truncation: none, tail_correction: false}
alchemy:
  decouple: solute
  windows:
    coul: [0, 0.2]
    vdw: [0, 0]
  window: 0
  intramolecular: false
  soft_core: {alpha: 0.5, power: 1, coulomb: false}
run:
  - steps: 40
    timestep: 1 fs
    thermostat: {type: langevin, temperature: 300, tau: 0.1 ps}
output:
  thermo:
    every: 5
    columns: []
  trajectory:
    every: 10
    fields: [velocity]
  checkpoint: {minutes: 15}
seed: 1
