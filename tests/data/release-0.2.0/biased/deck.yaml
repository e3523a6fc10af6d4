# The deck as Lockstep ran it.
# It began under arithmetic 3 or later.
units: lj
system:
  lattice:
    type: fcc
    density: 0.8
    cells: [3, 3, 3]
    species: Ar
  velocities: {temperature: 1.2}
forces:
  - type: lj
    cutoff: 2.2
    coefficients:
      Ar: {epsilon: 1, sigma: 1}
    mixing: lorentz-berthelot
    truncation: none
    tail_correction: false
groups:
  few:
    ids:
      - 1
      - 2
      - 3
      - 4
      - 5
      - 6
      - 7
variables:
  twist:
    type: dihedral
    atoms: [1, 2, 3, 4]
    weights: mass
  change: {type: rmsd, group: few, weights: equal}
run:
  - steps: 40
    timestep: 0.004
    thermostat: {type: nose-hoover, temperature: 1.2, tau: 0.2}
    barostat: {type: c-rescale, pressure: 2, tau: 2, modulus: 20}
    bias:
      - type: harmonic
        variable: change
        k: 40
        center: {from: 0.1, to: 0.3}
      - type: metadynamics
        variables: [twist]
        sigma: [0.3]
        height: 0.5
        every: 7
        bias_factor: 8
        walkers: false
output:
  thermo:
    every: 5
    columns: []
  trajectory:
    every: 10
    fields: [velocity]
  checkpoint: {minutes: 15}
seed: 1
