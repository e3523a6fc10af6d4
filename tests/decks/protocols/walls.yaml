# Each kind of wall, around a channel along x whose length follows the pressure.
units: lj
system:
  lattice: {type: fcc, density: 0.8, cells: [4, 4, 4], species: Ar}
  periodic: [true, false, false]
  velocities: {temperature: 4}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
walls:
  - {type: lj93, axis: y, low: -0.9, epsilon: 1, sigma: 1, cutoff: 2.5}
  - {type: lj126, axis: y, high: 7, epsilon: 1, sigma: 1, cutoff: 2}
  - {type: harmonic, axis: z, low: -0.5, epsilon: 50, cutoff: 1}
  - {type: reflect, axis: z, high: 6.1}
run:
  - {steps: 50, timestep: 0.003}
  - steps: 50
    thermostat: {type: bussi, temperature: 3, tau: 0.2}
    barostat: {type: c-rescale, pressure: 2, tau: 0.5, modulus: 30}
  - minimize: {max_steps: 20}
output: {thermo: {every: 20, columns: [walls, lx]}, trajectory: false}
