# The Lennard-Jones liquid at T = 0.85 and density 0.86, as in NIST's Standard Reference Simulation
# Website, which gives a diffusion coefficient of 0.035 for these 500 atoms.
#   lockstep analyze msd lj-transport.out --stage measure
#   lockstep analyze vacf lj-transport.out --stage measure
#   lockstep analyze viscosity lj-transport.out --stage measure
units: lj
# The last stage keeps the energy that it starts with. This seed leaves it at T = 0.85.
seed: 4

system:
  lattice: {type: fcc, density: 0.86, cells: [5, 5, 5], species: Ar}
  velocities: {temperature: 3.0}

forces:
  - type: lj
    cutoff: 3.0
    tail_correction: true
    coefficients:
      Ar: {epsilon: 1.0, sigma: 1.0}

run:
  - name: melt
    steps: 4000
    timestep: 0.005
    thermostat: {type: langevin, temperature: 2.0, tau: 0.5}
  - name: settle
    steps: 6000
    thermostat: {type: langevin, temperature: 0.85, tau: 0.5}
  - name: measure
    steps: 60000

output:
  thermo: {every: 5, columns: [pxy, pxz, pyz, pxx, pyy, pzz]}
  trajectory: {every: 5, fields: [position, velocity]}
