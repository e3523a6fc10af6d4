# An indenter that presses into a slab, rests while the box breathes, and is pulled back.
units: lj
system:
  lattice: {type: fcc, density: 1.05, cells: [5, 5, 3], species: Ar}
  periodic: [true, true, false]
  velocities: {temperature: 0.2}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run:
  - {steps: 50, timestep: 0.004, indenter: {center: [0.5, 4, 7], radius: 3, k: 100, velocity: [0, 0.5, -3]}}
  - steps: 20
    indenter: {}
    thermostat: {type: bussi, temperature: 0.2, tau: 0.1}
    barostat: {type: c-rescale, pressure: 0, tau: 0.5, modulus: 50}
  - {minimize: {max_steps: 5}, indenter: {k: 200}}
  - {steps: 20, indenter: {velocity: [0, 0, 1]}}
output: {thermo: {every: 10, columns: [indenter, work]}, trajectory: false}
