units: lj
system:
  lattice: {type: fcc, density: 0.9, cells: [3, 3, 3], species: {A: 0.5, B: 0.5}}
  velocities: {temperature: 0.8}
forces:
  - {type: lj, cutoff: 2, mixing: geometric, coefficients: {A: {epsilon: 1, sigma: 1}, B: {epsilon: 0.7, sigma: 1.03}}}
run:
  - steps: 20
    timestep: 0.004
    thermostat: {type: bussi, temperature: 0.8, tau: 0.2}
    swap: {species: [A, B], every: 5, attempts: 4}
  - {steps: 20, timestep: 0.01, adapt_timestep: {max_move: 0.01, every: 4}}
output: {thermo: {every: 5}, trajectory: {every: 10, fields: [velocity]}}
