units: metal
system:
  lattice: {type: fcc, constant: 3.615, cells: [5, 5, 5], species: Cu}
  vacancies: 3
  velocities: {temperature: 2000}
forces: [{type: eam, file: ../../inputs/potentials/CuNi.eam.alloy}]
run: [{steps: 60, timestep: 5 fs}]
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
