# A hot slab under NEP, with two species of one element, and a gas that NEP leaves out.
units: metal
system:
  lattice: {type: diamond, constant: 5.431, cells: [3, 3, 2], species: {Si: 0.75, heavy: 0.2, He: 0.05}}
  masses: {heavy: 60}
  periodic: [true, true, false]
  velocities: {temperature: 5000}
forces:
  - {type: nep, file: ../../inputs/potentials/Si.nep, elements: {heavy: Si}}
  - type: morse
    cutoff: 4.5
    coefficients: {default: none, He He: &gas {d0: 0.01, alpha: 1.5, r0: 3}, He Si: *gas, He heavy: *gas}
run:
  - {steps: 100, timestep: 1 fs, thermostat: {type: langevin, temperature: 5000, tau: 0.1}}
  - {minimize: {max_steps: 5}}
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
