# 500 atoms melt at constant energy.
units: lj
system:
  lattice: {type: fcc, density: 0.8442, cells: [5, 5, 5], species: Ar}
  velocities: {temperature: 1.44}
forces:
  - {type: lj, cutoff: 2.5, coefficients: {Ar: {epsilon: 1, sigma: 1}}}
run:
  - {steps: 300, timestep: 0.005}
output:
  thermo: {every: 25, columns: [pxx, pyy, pzz, pxy, pxz, pyz]}
  trajectory: false
