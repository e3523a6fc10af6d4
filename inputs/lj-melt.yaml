# A Lennard-Jones crystal of 32,000 atoms melts at constant energy.
# Half of the kinetic energy turns into potential energy, and the temperature settles near 0.70.
units: lj
seed: 1

system:
  lattice: {type: fcc, density: 0.8442, cells: [20, 20, 20], species: Ar}
  masses: {Ar: 1.0}
  velocities: {temperature: 1.44}

forces:
  - type: lj
    cutoff: 2.5
    coefficients:
      Ar: {epsilon: 1.0, sigma: 1.0}

run:
  - name: melt
    steps: 10000
    timestep: 0.005

output:
  thermo: {every: 100}
  trajectory: {every: 500, fields: [position, velocity]}
