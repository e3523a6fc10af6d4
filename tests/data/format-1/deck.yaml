# The deck as Lockstep ran it.
units: real
seed: 3
system:
  lattice:
    type: fcc
    constant: 5.6
    cells: [2, 2, 2]
    tilt: [1, 0, 0]
    species: {Ar: 0.75, Kr: 0.25}
  velocities: {temperature: 200}
forces:
  - type: lj
    cutoff: 4.9
    coefficients:
      Ar: {epsilon: 0.238, sigma: 3.405}
      Kr: {epsilon: 0.34, sigma: 3.65}
    mixing: lorentz-berthelot
    truncation: none
    tail_correction: false
run:
  - steps: 40
    timestep: 5
    thermostat: {type: langevin, temperature: 300, tau: 200}
output:
  thermo:
    every: 10
    columns: []
  trajectory:
    every: 10
    fields: [velocity]
  checkpoint: {minutes: 15}
