# Atoms that overlap are pushed apart, and a glass is relaxed with its box.
units: lj
system:
  random: {atoms: 200, density: 0.9, gap: 0.3, species: Ar}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run:
  - minimize: {force_tolerance: 20}
  - {steps: 30, timestep: 0.004, velocities: {temperature: 0.5}}
  - minimize: {force_tolerance: 0, max_steps: 50, pressure: 1, coupling: triclinic}
  - deform: {xy: {strain: 0.02}}
    minimize: {max_steps: 10}
  - {steps: 30}
output: {thermo: {every: 10, columns: [lx, xy, pxy]}, trajectory: false}
