units: metal
system:
  lattice: {type: diamond, constant: 5.431, cells: [3, 3, 3], tilt: [1, 0, 0], species: Si}
  velocities: {temperature: 9000}
forces: [{type: sw, file: ../../inputs/potentials/Si.sw}]
run: [{steps: 100, timestep: 2 fs}]
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
