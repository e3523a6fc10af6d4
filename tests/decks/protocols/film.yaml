# A Tersoff film with open faces is squeezed in its plane, sheared, and boiled until its box grows.
units: metal
system:
  lattice: {type: diamond, constant: 5.431, cells: [3, 3, 2], species: Si}
  periodic: [true, true, false]
  velocities: {temperature: 3000}
forces: [{type: tersoff, file: ../../../inputs/potentials/SiC.tersoff}]
run:
  - steps: 50
    timestep: 1 fs
    thermostat: {type: bussi, temperature: 2000, tau: 0.1}
    barostat: {type: c-rescale, pressure: 15 GPa, tau: 0.1, modulus: 100 GPa, every: 5}
  - {steps: 40, deform: {x: {strain_rate: -1e12 /s}, xy: {strain_rate: 2e12 /s}}}
  - {steps: 50, velocities: {temperature: 100000}}
output: {thermo: {every: 14, columns: [lx, lz, xy, pxy]}, trajectory: false}
