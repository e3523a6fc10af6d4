# Thermostats on regions of a box that has changed, and on some axes only.
units: lj
system:
  lattice: {type: fcc, density: 0.85, cells: [4, 4, 6], species: Ar}
  velocities: {temperature: 1.5}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run:
  - steps: 30
    timestep: 0.004
    thermostat: {type: bussi, temperature: 1, tau: 0.1, axes: [y, z]}
    barostat: {type: c-rescale, pressure: 3, tau: 0.5, modulus: 20}
  - steps: 40
    thermostat:
      - {type: langevin, name: hot, temperature: 2, tau: 0.1, region: {block: {z: [-1, 1]}}}
      - {type: langevin, name: cold, temperature: {from: 1, to: 0.5}, tau: 0.1, axes: [x], region: {sphere: {center: [0, 3, 5], radius: 2}}}
  - {steps: 20, thermostat: {type: nose-hoover, name: cold, temperature: 1, tau: 0.1, axes: [x, y]}}
output: {thermo: {every: 10, columns: [heat]}, trajectory: false}
