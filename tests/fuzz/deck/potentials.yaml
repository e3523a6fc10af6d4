units: lj
system: {lattice: {type: sc, density: 0.5, cells: [4, 4, 4], species: {A: 0.5, B: 0.5}}}
forces:
  - {type: soft, stages: [push], cutoff: 1, coefficients: {A: {a: {from: 0, to: 9}}, B: {a: 2}}}
  - {type: morse, cutoff: 2, tail_correction: true, coefficients: {default: {d0: 1, alpha: 2, r0: 1}}}
  - {type: expression, cutoff: 2, energy: a*exp(-r^2), coefficients: {A B: {a: 1}}}
run: [{name: push, steps: 1, timestep: 0.01}]
