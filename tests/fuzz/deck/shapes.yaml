units: lj
system:
  lattice:
    basis: {A: [[0, 0, 0]], B: [[0.5, 0.5, 0.5]]}
    vectors: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    orient: {x: [1, -1, 0], y: [1, 1, -2], z: [1, 1, 1]}
    density: 0.9
    cells: [4, 2, 3]
  region: {cylinder: {axis: x, radius: 2, center: [3, 3, 3]}, outside: true}
  vacancies: 0.1
forces: [{type: lj, cutoff: 2, coefficients: {default: {epsilon: 1, sigma: 1}}}]
