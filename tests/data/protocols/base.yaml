# What the cases of cases.yaml change.
units: lj
system: {file: crystal.data, species: [A, B]}
forces:
  - type: lj
    cutoff: 2
    truncation: force-shift
    coefficients: {A: {epsilon: 1, sigma: 1}, B: {epsilon: 1, sigma: 0.9}}
run: [{steps: 100, timestep: 0.004}]
output: {thermo: {every: 50}, trajectory: false}
