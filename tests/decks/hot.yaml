# A hot fluid: lists go stale within a few steps, and close pairs overflow the 32-bit sums.
units: lj
system:
  lattice: {type: fcc, density: 0.6, cells: [3, 3, 4], species: Ar}
  velocities: {temperature: 60}
forces:
  - {type: lj, cutoff: 2.0, coefficients: {Ar: {epsilon: 1, sigma: 1}}}
run:
  - {steps: 10000, timestep: 0.001}
output:
  thermo: {every: 500}
  trajectory: false
