# The thermal conductivity of the Lennard-Jones liquid at T = 1.35 and a density of 0.6, in two ways.
# Expect 3.5 from each, with an error of 0.15.
#   lockstep analyze conductivity conductivity.out --stage fluctuate
#   lockstep analyze conductivity conductivity.out --stage drive
units: lj

system:
  lattice: {type: fcc, density: 0.6, cells: [6, 6, 20], species: Ar}
  velocities: {temperature: 2.3}

forces:
  - {type: lj, cutoff: 2.5, coefficients: {Ar: {epsilon: 1, sigma: 1}}}

run:
  - {name: melt, steps: 5000, timestep: 0.005, thermostat: {type: bussi, temperature: 1.35, tau: 0.5}}
  - name: fluctuate
    steps: 200000
    thermostat: {type: bussi, temperature: 1.35, tau: 10}
    output: {thermo: {every: 5, columns: [heat_flux_x, heat_flux_y, heat_flux_z]}}
  - name: drive
    steps: 200000
    thermostat:
      - {type: langevin, name: hot, temperature: 1.55, tau: 0.5, region: {block: {z: [0, 2]}}}
      - {type: langevin, name: cold, temperature: 1.15, tau: 0.5, region: {block: {z: [18.8, 20.8]}}}
    output: {trajectory: {every: 250, fields: [position, velocity]}}

output: {thermo: {every: 250}, trajectory: false}
