units: lj
system:
  chains: {count: 12, beads: 25, density: 0.85, bond_length: 0.97}
forces:
  - type: topology
    cutoff: 1.12246
    truncation: shift
    styles: {pair: lj, bond: fene, angle: cosine}
    special: {lj: [0, 1, 1]}
    coefficients:
      pair: {1: {epsilon: 1, sigma: 1}}
      bond: {1: {k: 30, r0: 1.5, epsilon: 1, sigma: 1}}
      angle: {1: {k: 1.5}}
run:
  - minimize: {force_tolerance: 20, max_steps: 120}
  - {steps: 80, timestep: 0.005, thermostat: {type: langevin, temperature: 1, tau: 1}}
output:
  thermo: {every: 10}
