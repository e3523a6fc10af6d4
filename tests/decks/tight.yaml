# Two entries in metal units. One cutoff is exactly half the box, where the lattice has pairs.
units: metal
system:
  lattice: {type: bcc, constant: 4, cells: [4, 4, 5], species: {Ne: 0.25, Ar: 0.5, Kr: 0.25}}
  velocities: {temperature: 90}
forces:
  - type: lj
    cutoff: 8
    tail_correction: true
    mixing: geometric
    coefficients:
      Ar: {epsilon: 10.3 meV, sigma: 3.4}
      Ne: {epsilon: 3.1 meV, sigma: 2.74}
  - type: lj
    cutoff: 6.5
    truncation: switch
    switch_from: 5
    coefficients: {Ar: none, Ne: none, default: {epsilon: 0.012, sigma: 3.3}}
run:
  - {steps: 150, timestep: 5 fs}
output:
  thermo: {every: 0.1 ps, columns: [tail, virial]}
  trajectory: false
