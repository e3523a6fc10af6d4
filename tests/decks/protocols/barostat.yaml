# Each coupling of the barostat. It is fast enough to outrun the box that the list was planned in.
units: lj
system:
  lattice: {type: fcc, density: 0.95, cells: [4, 4, 4], species: Ar}
  velocities: {temperature: 1.5}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run:
  - steps: 45
    timestep: 0.004
    thermostat: &bath {type: bussi, temperature: 1, tau: 0.2}
    barostat: {type: c-rescale, pressure: {from: 1, to: 20}, tau: 0.4, modulus: 50}
  - steps: 30
    thermostat: {type: langevin, temperature: 1, tau: 0.5}
    barostat: {type: c-rescale, pressure: {xy: 5, z: 8}, tau: 0.4, modulus: 50, every: 4}
  - steps: 20
    barostat: {type: c-rescale, pressure: {y: 2}, temperature: 1, tau: 0.4, modulus: 50, every: 1}
  - steps: 45
    thermostat: {type: nose-hoover, temperature: 1, tau: 0.2}
    barostat: {type: c-rescale, pressure: 3, coupling: triclinic, tau: 0.4, modulus: 50, every: 5}
output: {thermo: {every: 14, columns: [lx, ly, lz, xy, xz, yz, pxy, work]}, trajectory: false}
