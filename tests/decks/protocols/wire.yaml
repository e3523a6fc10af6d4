# An EAM wire with open sides is relaxed, held at zero stress and pulled.
units: metal
system:
  lattice: {type: fcc, constant: 3.615, cells: [5, 5, 5], species: Cu}
  region: {cylinder: {axis: x, radius: 7}}
  periodic: [true, false, false]
forces: [{type: eam, file: ../../../inputs/potentials/CuNi.eam.alloy}]
run:
  - minimize: {max_steps: 10, pressure: 0}
  - steps: 30
    timestep: 4 fs
    velocities: {temperature: 1500}
    thermostat: &bath {type: bussi, temperature: 1000, tau: 0.1}
    barostat: {type: c-rescale, pressure: {x: 0}, tau: 0.4, modulus: 140 GPa}
  - {steps: 40, thermostat: *bath, deform: {x: {strain_rate: 5e11 /s}}}
output: {thermo: {every: 10, columns: [strain_x, pxx]}, trajectory: false}
