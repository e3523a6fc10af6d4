# Shear past a flip of the box, a jump to a density, and tension at a fixed lateral pressure.
units: lj
system:
  lattice: {type: fcc, density: 0.85, cells: [4, 4, 4], species: Ar}
  velocities: {temperature: 1}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run:
  - steps: 80
    timestep: 0.004
    thermostat: &bath {type: bussi, temperature: 1, tau: 0.05}
    deform: {xy: {strain_rate: 2}, yz: {strain_rate: -0.3}}
  - deform: {density: 0.9}
  - steps: 50
    thermostat: *bath
    deform: {z: {strain_rate: 0.3}}
    barostat: {type: c-rescale, pressure: {x: 1, y: 1}, tau: 0.5, modulus: 50}
output: {thermo: {every: 13, columns: [strain_z, strain_xy, xy, pxy, work]}, trajectory: false}
