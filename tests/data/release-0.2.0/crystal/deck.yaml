# The deck as Lockstep ran it.
# It began under arithmetic 3 or later.
units: lj
system:
  lattice:
    type: fcc
    density: 1.1
    cells: [3, 3, 3]
    species: Ar
  velocities: {temperature: 1}
forces:
  - type: lj
    cutoff: 2.2
    truncation: shift
    coefficients:
      Ar: {epsilon: 1, sigma: 1}
    mixing: lorentz-berthelot
    tail_correction: false
run:
  - steps: 40
    timestep: 0.002
    thermostat: {type: langevin, temperature: 1, tau: 0.2}
    frenkel_ladd:
      k: 500
      lambda: {from: 1, to: 0}
output:
  thermo:
    every: 5
    columns: []
  trajectory:
    every: 10
    fields: [velocity]
  checkpoint: {minutes: 15}
seed: 1
