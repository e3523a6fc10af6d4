# Argon in real units, through three stages with two timesteps.
units: real
seed: 18446744073709551557
system:
  lattice: {type: hcp, density: 1.4 g/cm3, cells: [7, 4, 4], species: Ar}
forces:
  - type: lj
    cutoff: 0.85 nm
    truncation: force-switch
    switch_from: 7
    coefficients: {Ar: {epsilon: 0.996 kJ/mol, sigma: 3.405}}
run:
  - name: warm
    time: 1 ps
    timestep: 8 fs
    thermostat: {type: langevin, temperature: 150 K, tau: 0.2 ps}
  - {name: free, steps: 75, timestep: 10}
  - name: cool
    steps: 100
    velocities: {temperature: 60}
    thermostat: {type: langevin, temperature: 40, tau: 500}
output:
  thermo: {every: 25, columns: [density]}
  trajectory: false
