# A slab of Lennard-Jones liquid, cut off at 2.5, comes to terms with its vapour at T = 0.8.
# Expect a density of 0.730 in the liquid and 0.020 in the vapour:
#   lockstep analyze profile coexistence.out --stage measure --axis z
# The surface tension is lz (pzz - (pxx + pyy) / 2) / 2. Expect 0.40, within 0.04.
units: lj

system:
  lattice: {type: fcc, density: 0.73, cells: [7, 7, 28], species: Ar}
  region: {slab: {axis: z, thickness: 22}}
  velocities: {temperature: 1.6}

forces:
  - {type: lj, cutoff: 2.5, truncation: shift, coefficients: {Ar: {epsilon: 1.0, sigma: 1.0}}}

run:
  - name: settle
    time: 200
    timestep: 0.005
    thermostat: &bath {type: bussi, temperature: 0.8, tau: 0.5}
  - name: measure
    time: 800
    thermostat: *bath

output:
  thermo: {every: 20, columns: [pxx, pyy, pzz, lz]}
  trajectory: {every: 1000}
