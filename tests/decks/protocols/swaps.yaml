# Three species that trade places: under a falling temperature and a barostat, and then in one half.
units: lj
system:
  lattice: {type: fcc, density: 0.95, cells: [5, 5, 5], species: {A: 0.5, B: 0.3, C: 0.2}}
  velocities: {temperature: 0.8}
groups:
  base: {region: {block: {z: [-1, 1]}}}
  top: {region: {block: {z: [4, 9]}}}
forces:
  - type: lj
    cutoff: 2
    mixing: lorentz-berthelot
    coefficients: {A: {epsilon: 1, sigma: 1}, B: {epsilon: 0.7, sigma: 1.03}, C: {epsilon: 1.2, sigma: 0.96}}
run:
  - steps: 40
    timestep: 0.004
    thermostat: {type: bussi, temperature: {from: 0.8, to: 0.5}, tau: 0.2}
    barostat: {type: c-rescale, pressure: 1, tau: 1, modulus: 50}
    swap: {species: [A, B, C], every: 10, attempts: 4}
  - {steps: 30, freeze: base, swap: {species: [C, A], group: top, temperature: 2, every: 7, attempts: 3}}
output: {thermo: {every: 10}, trajectory: false}
