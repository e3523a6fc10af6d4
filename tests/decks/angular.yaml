# Four potentials with angular terms, whose energies add.
units: metal
system:
  lattice: {type: diamond, constant: 5.4, cells: [3, 3, 3], species: {A: 0.5, B: 0.5}}
  velocities: {temperature: 6000}
forces:
  - {type: adp, file: ../data/potentials/AB.adp, elements: &both {A: A, B: B}}
  - {type: vashishta, file: ../data/potentials/AB.vashishta, elements: *both}
  - {type: tersoff-zbl, file: ../data/potentials/AB.tersoff.zbl, elements: *both}
  - {type: tersoff-mod, file: ../data/potentials/AB.tersoff.modc, elements: *both}
run: [{steps: 100, timestep: 0.5 fs}]
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
