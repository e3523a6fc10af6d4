# Heat flows along a rod of silicon, from one layer of atoms to another.
units: metal
system:
  lattice: {type: diamond, constant: 5.431, cells: [2, 2, 12], species: Si}
  periodic: [true, true, false]
  velocities: {temperature: 1000}
groups:
  ends: {region: {block: {z: [2, 61.8]}, outside: true}}
forces:
  - {type: tersoff, file: ../../inputs/potentials/SiC.tersoff}
run:
  - steps: 50000
    timestep: 1 fs
    freeze: ends
    thermostat:
      - {type: langevin, name: hot, temperature: 900, tau: 0.05, region: {block: {z: [4.75, 6.11]}}}
      - {type: langevin, name: cold, temperature: 100, tau: 0.05, region: {block: {z: [57.7, 59.06]}}}
output: {thermo: {every: 2, columns: [heat_flux_z]}, trajectory: false}
