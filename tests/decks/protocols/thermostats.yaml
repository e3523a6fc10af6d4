# Each thermostat, with ramps. The chain goes on from one stage into the next.
units: lj
system:
  lattice: {type: fcc, density: 0.85, cells: [4, 4, 4], species: Ar}
  velocities: {temperature: 2}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run:
  - {steps: 33, timestep: 0.004, thermostat: {type: bussi, temperature: {from: 2, to: 1}, tau: 0.1}}
  - {steps: 30, thermostat: {type: nose-hoover, temperature: {from: 1, to: 1.5}, tau: 0.1}}
  - {steps: 27, thermostat: {type: nose-hoover, temperature: 1.5, tau: 0.1}}
  - {steps: 30, thermostat: {type: langevin, temperature: {from: 1.5, to: 0}, tau: 0.2}}
output: {thermo: {every: 15, columns: [heat]}, trajectory: false}
