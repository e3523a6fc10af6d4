# The Lennard-Jones liquid at T = 0.85 and density 0.776, as in NIST's Standard Reference Simulation
# Website. Over the last stage, expect a potential energy of -5.512 per atom and a pressure of
# 0.000(4). NIST's Monte Carlo gives 0.007, since it also feels the step in the energy at the cutoff.
units: lj

system:
  lattice: {type: fcc, density: 0.776, cells: [5, 5, 5], species: Ar}
  velocities: {temperature: 2.0}

forces:
  - type: lj
    cutoff: 3.0
    tail_correction: true
    coefficients:
      Ar: {epsilon: 1.0, sigma: 1.0}

run:
  - name: melt
    steps: 4000
    timestep: 0.0025
    thermostat: {type: langevin, temperature: 2.0, tau: 0.5}
  - name: settle
    steps: 16000
    thermostat: &bath {type: langevin, temperature: 0.85, tau: 0.5}
  - name: measure
    steps: 800000
    thermostat: *bath

output:
  thermo: {every: 200}
