# Two dimensions, under Langevin, the barostat and shear.
units: lj
system:
  dimension: 2
  lattice: {type: hex, density: 0.85, cells: [14, 8], species: Ar}
  velocities: {temperature: 1}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run:
  - steps: 50
    timestep: 0.004
    thermostat: {type: langevin, temperature: 1, tau: 0.3}
    barostat: {type: c-rescale, pressure: 4, tau: 0.5, modulus: 30}
  - {steps: 50, deform: {xy: {strain_rate: 0.2}}}
output: {thermo: {every: 20, columns: [density, pxy, conserved]}, trajectory: false}
