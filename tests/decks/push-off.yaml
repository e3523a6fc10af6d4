# Entries that act in some stages, and ramps of a formula and of an expression.
units: lj
system:
  random: {atoms: 300, density: 0.7, gap: 0.05, species: {A: 0.5, B: 0.5}}
  velocities: {temperature: 1}
forces:
  - type: soft
    stages: [push]
    cutoff: 1.2
    coefficients: {A: {a: {from: 5, to: 100}}, B: {a: {from: 5, to: 80}}}
  - type: expression
    stages: [grow, hold]
    energy: 4*epsilon*((sigma/r)^12 - (sigma/r)^6)
    cutoff: 2
    truncation: shift
    coefficients: {default: {epsilon: 1, sigma: 0.8}}
  - type: yukawa
    stages: [grow]
    cutoff: 2.5
    coefficients: {default: {a: {from: 0, to: 2}, kappa: {from: 3, to: 2}}}
run:
  - {name: push, steps: 60, timestep: 0.01, thermostat: {type: langevin, temperature: 0.5, tau: 0.05}}
  - {name: grow, steps: 25, timestep: 0.002}
  - {name: hold, steps: 15}
output: {thermo: {every: 20, columns: [pxx, pxy]}, trajectory: false}
