units: metal
system:
  lattice: {type: hcp, density: 1.7 g/cm3, c_over_a: 1.6, cells: [3, 2, 2], species: Mg}
  masses: {Mg: 24 amu}
  replicate: [1, 2, 1]
forces:
  - &first {type: lj, cutoff: 0.4 nm, tail_correction: true, coefficients: {default: {epsilon: 5 meV, sigma: 2.8}}}
  - {<<: *first, name: second, tail_correction: false, truncation: switch, switch_from: 3}
run: [{name: one, time: 1 ps, timestep: 2 fs}]
output: {checkpoint: {every: 0.1 ps, minutes: 5}, thermo: true}
performance: {skin: 1, threads_per_atom: 2}
#--set run.one.steps=1e3
#--set run.1={steps: 5, velocities: {temperature: 5 K}}
