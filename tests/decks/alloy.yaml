# Two metals and a gas in a tilted box, hot enough to melt.
units: metal
system:
  lattice: {type: fcc, constant: 3.65, cells: [5, 5, 5], tilt: [1, 0, 1], species: {Cu: 0.6, Ni: 0.36, He: 0.04}}
  velocities: {temperature: 3000}
forces:
  - {type: eam, file: ../../inputs/potentials/CuNi.eam.alloy}
  - type: morse
    cutoff: 4
    truncation: force-shift
    coefficients: {default: {d0: 0.02, alpha: 1.4, r0: 2.9}, Cu: none, Ni: none}
run: [{steps: 60, timestep: 2 fs}]
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
