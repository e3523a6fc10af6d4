units: lj
system:
  lattice: {type: fcc, density: 1.28, cells: [4, 4, 4], species: Ar}
  velocities: {temperature: 2}
forces:
  - {type: lj, cutoff: 2.5, truncation: shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}
run:
  - {steps: 20, timestep: 0.002, thermostat: {type: bussi, temperature: 2, tau: 0.2}}
  - steps: 40
    thermostat: &bath {type: langevin, temperature: 2, tau: 0.2}
    frenkel_ladd: {k: 1000, lambda: {from: 1, to: 0}}
  - {steps: 30, thermostat: *bath, reversible_scaling: {lambda: {from: 1, to: 2}}}
output:
  thermo: {every: 10}
