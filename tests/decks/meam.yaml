# A hot alloy, in which bonds are screened and come free again.
units: metal
system:
  lattice: {type: fcc, constant: 3.6, cells: [4, 4, 4], species: {A: 0.6, B: 0.4}}
  velocities: {temperature: 4000}
forces:
  - type: meam
    library: ../data/potentials/library.meam
    library_elements: [A, B]
    file: ../data/potentials/AB.meam
run: [{steps: 100, timestep: 1 fs}]
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
