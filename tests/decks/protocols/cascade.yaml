# A head-on collision at 100 keV under a timestep that adapts, and then a stage whose timestep does not.
units: metal
system:
  lattice: {type: fcc, constant: 3.615, cells: [5, 5, 5], species: Cu}
  velocities:
    temperature: 300
    groups: {knocked: {energy: 100 keV, direction: [1, 1, 0]}}
groups:
  knocked: {nearest: center}
forces:
  - {type: morse, cutoff: 4.5, truncation: force-shift, coefficients: {Cu: {d0: 0.34, alpha: 1.36, r0: 2.87}}}
  - {type: zbl, switch_from: 1.2, cutoff: 1.8}
run:
  - {steps: 150, timestep: 1 fs, adapt_timestep: {max_move: 0.02, every: 4}, output: {thermo: {every: 0.1 fs}}}
  - {steps: 20, timestep: 0.002 fs}
output: {thermo: {every: 10}, trajectory: false}
