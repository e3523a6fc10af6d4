# A melt of bead-spring chains: Kremer and Grest, J. Chem. Phys. 92, 5057 (1990). A soft potential first
# pushes the overlapping beads apart. Over the last stage, expect a pressure of 4.9.
units: lj

system:
  chains: {count: 40, beads: 50, density: 0.85, bond_length: 0.97, species: bead}

forces:
  - type: topology
    styles: {pair: none, bond: fene}
    special: {lj: [0, 1, 1]}
    coefficients:
      bond: {1: {k: 30, r0: 1.5, epsilon: 1, sigma: 1}}
  - type: soft
    stages: [push]
    cutoff: 1.122462
    coefficients: {bead: {a: {from: 1, to: 100}}}
  - type: lj
    stages: [settle, measure]
    cutoff: 1.122462
    truncation: shift
    coefficients: {bead: {epsilon: 1, sigma: 1}}

run:
  - name: push
    time: 20
    timestep: 0.005
    thermostat: &bath {type: langevin, temperature: 1, tau: 2}
  - {name: settle, time: 50, thermostat: *bath}
  - {name: measure, time: 200, timestep: 0.01, thermostat: *bath}
