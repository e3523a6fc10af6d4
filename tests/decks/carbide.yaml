# Bonds that break and form, beside a pair potential with a longer cutoff.
units: metal
system:
  lattice: {type: diamond, constant: 4.5, cells: [3, 3, 3], species: {Si: 0.5, C: 0.5}}
  velocities: {temperature: 8000}
forces:
  - {type: buckingham, cutoff: 5, truncation: switch, switch_from: 4, coefficients: {default: {a: 100, rho: 0.3, c: 1}}}
  - {type: tersoff, file: ../../inputs/potentials/SiC.tersoff}
run: [{steps: 100, timestep: 1 fs}]
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
