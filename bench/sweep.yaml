# 256 runs of 864 atoms, with the default output: 1,000 rows and 100 frames each.
units: lj
sweep:
  system.lattice.density: [0.78, 0.8, 0.82, 0.84]
  run.0.thermostat.temperature: [0.85, 0.9, 0.95, 1]
replicas: 16
system:
  lattice: {type: fcc, cells: [6, 6, 6], species: Ar}
  velocities: {temperature: 1.44}
forces: [{type: lj, cutoff: 2.5, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run: [{steps: 100000, timestep: 0.005, thermostat: {type: langevin, tau: 1}}]
