units: lj
system:
  random: {atoms: 20, gap: 0.9, species: {A: 0.5, B: 0.5}}
  box: [6, 7, 8]
  region: {block: {z: [1, 5]}}
forces: [{type: lj, cutoff: 2, coefficients: {default: {epsilon: 1, sigma: 1}}}]
