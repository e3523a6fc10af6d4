units: lj
system:
  lattice: {type: fcc, density: 0.8, cells: [4, 4, 4], species: Ar}
  velocities: {temperature: 1.2}
forces:
  - {type: lj, cutoff: 2.5, coefficients: {Ar: {epsilon: 1, sigma: 1}}}
groups:
  few: {ids: [1, 2, 3, 4, 5, 6, 7]}
  others: {ids: [21, 22, 23, 24, 86]}
variables:
  gap: {type: distance, between: [few, others]}
  rise: {type: distance, atoms: [30, 50], axis: z}
  height: {type: position, group: others, axis: y}
  bend: {type: angle, atoms: [2, 3, 8]}
  twist: {type: dihedral, atoms: [1, 2, 3, 4]}
  size: {type: gyration, group: few}
  change: {type: rmsd, group: few}
  shell: {type: coordination, between: [few, all], r0: 1.2, cutoff: 2.8}
run:
  - {steps: 20, timestep: 0.004, thermostat: &bath {type: langevin, temperature: 1.2, tau: 0.5}}
  - steps: 40
    thermostat: *bath
    bias:
      - {type: harmonic, variable: gap, k: 50, center: {from: 2, to: 2.5}}
      - {type: flat-bottom, variable: rise, k: 10, center: 1, width: 0.2}
      - {type: wall, variable: height, k: 20, upper: 1.5}
      - {type: harmonic, variable: size, k: {from: 0, to: 30}, center: 1}
      - {type: harmonic, variable: change, k: 40, center: 0.5}
      - {type: harmonic, variable: shell, k: 0.1, center: 50}
      - &hills {type: metadynamics, variables: [twist, bend], sigma: [0.3, 0.2], height: 0.5, every: 7, bias_factor: 8}
  - steps: 30
    thermostat: *bath
    barostat: {type: c-rescale, pressure: 2, tau: 2, modulus: 20}
    bias: *hills
output:
  thermo: {every: 10}
