# A droplet so hot that its box has to grow, again and again.
units: lj
system:
  lattice: {type: fcc, density: 0.85, cells: [5, 5, 5], species: Ar}
  region: {sphere: {radius: 3.5}}
  periodic: [false, false, false]
  velocities: {temperature: 60}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run: [{steps: 160, timestep: 0.002}]
output: {thermo: {every: 20, columns: [lx, lz]}, trajectory: false}
