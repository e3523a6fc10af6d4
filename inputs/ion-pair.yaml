# The potential of mean force between Na+ and Cl- in SPC/E water at 298 K, from 16 umbrellas.
# Expect a minimum at 2.8 angstrom, where the ions touch, and a lower one near 5, from
#   lockstep analyze pmf ion-pair.out
units: real

system:
  water: {model: spce, molecules: 400, salt: 1}
  velocities: {temperature: 298}

groups:
  sodium: {species: Na}
  chloride: {species: Cl}

forces:
  - {type: topology, cutoff: 9, tail_correction: true}

variables:
  gap: {type: distance, between: [sodium, chloride]}

run:
  - name: approach
    time: 20 ps
    timestep: 2 fs
    thermostat: &bath {type: langevin, temperature: 298, tau: 1 ps}
    bias: {type: harmonic, variable: gap, k: {from: 0, to: 20}, center: 5}
  - name: sample
    time: 300 ps
    thermostat: *bath
    bias: {type: harmonic, variable: gap, k: 20, center: 5}

sweep:
  run.approach.bias.center, run.sample.bias.center:
    [2.5, 2.8, 3.1, 3.4, 3.7, 4.0, 4.3, 4.6, 4.9, 5.2, 5.5, 5.8, 6.1, 6.4, 6.7, 7.0]

output:
  thermo: {every: 0.1 ps}
