units: lj
system:
  parts:
    - {lattice: {type: fcc, density: 0.9, cells: [3, 3, 4], species: {A: 0.5, B: 0.5}}, grains: {count: 3, axis: z}}
    - name: ball
      lattice: {type: bcc, constant: 1.3, species: B}
      region: {union: [{sphere: {radius: 1.5}}, {intersection: [{half_space: {normal: x}}, {slab: {axis: z, thickness: 1}}]}]}
      rotate: {axis: [1, 1, 0], angle: 20 deg}
  gap: 0.8
  velocities: {temperature: 1, groups: {hit: {energy: 5, direction: [1, 3, 5]}}}
groups: {hit: {part: ball, nearest: center}}
forces: [{type: lj, cutoff: 2, coefficients: {default: {epsilon: 1, sigma: 1}}}]
