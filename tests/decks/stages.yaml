# All that a resumed run must get right: noise, new velocities, a change of timestep, periods in time.
units: real
seed: 5
system:
  lattice: {type: fcc, constant: 5.6, cells: [3, 3, 4], species: {Ar: 0.75, Kr: 0.25}}
  velocities: {temperature: 200}
forces:
  - type: lj
    cutoff: 7.5
    coefficients: {Ar: {epsilon: 0.238, sigma: 3.405}, Kr: {epsilon: 0.34, sigma: 3.65}}
run:
  - {name: warm, steps: 47, timestep: 8, thermostat: {type: langevin, temperature: 300, tau: 200}}
  - {name: kick, steps: 0, velocities: {temperature: 500}}
  - {name: free, steps: 53, timestep: 5}
  - {name: cool, steps: 60, velocities: {temperature: 90}, thermostat: {type: langevin, temperature: 90, tau: 300}}
output:
  thermo: {every: 40 fs, columns: [pxy]}
  trajectory: {every: 10, fields: [velocity, force, energy]}
