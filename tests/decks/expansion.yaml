# A made-up atomic cluster expansion beside ZBL, at constant pressure.
units: metal
system:
  lattice: {type: fcc, constant: 3.7, cells: [4, 4, 4], tilt: [1, 0, 1], species: {Ni: 0.6, Al: 0.4}}
  velocities: {temperature: 4000}
forces:
  - {type: ace, file: ../fuzz/potential/two.yace}
  - {type: zbl, switch_from: 2, cutoff: 2.8}
run:
  - steps: 100
    timestep: 1 fs
    thermostat: {type: bussi, temperature: 4000, tau: 0.1}
    barostat: {type: c-rescale, pressure: 10 GPa, tau: 1, modulus: 100 GPa}
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
