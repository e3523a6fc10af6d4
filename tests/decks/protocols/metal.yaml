# An EAM crystal is squeezed by the triclinic barostat, and sheared.
units: metal
system:
  lattice: {type: fcc, constant: 3.7, cells: [4, 4, 4], species: Cu}
  velocities: {temperature: 1500}
forces: [{type: eam, file: ../../../inputs/potentials/CuNi.eam.alloy}]
run:
  - steps: 30
    timestep: 4 fs
    thermostat: {type: nose-hoover, temperature: 1000, tau: 0.1}
    barostat: {type: c-rescale, pressure: 2 GPa, coupling: triclinic, tau: 0.2, modulus: 140 GPa, every: 5}
  - {steps: 20, deform: {xz: {strain_rate: 1e12 /s}}}
output: {thermo: {every: 10, columns: [lx, xz, pxz]}, trajectory: false}
