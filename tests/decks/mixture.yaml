# The Kob-Andersen mixture, with unequal masses, in a triclinic cell that is turned and left-handed.
units: lj
seed: 7
system:
  file: ../data/mixture.xyz
  replicate: [2, 2, 2]
  masses: {A: 1, B: 0.6}
  velocities: {temperature: 2}
forces:
  - type: lj
    cutoff: 2.5
    truncation: force-shift
    coefficients:
      A: {epsilon: 1, sigma: 1}
      B: {epsilon: 0.5, sigma: 0.88, cutoff: 2.2}
      B A: {epsilon: 1.5, sigma: 0.8, cutoff: 2}
run:
  - {steps: 150, timestep: 0.004, thermostat: {type: langevin, temperature: 2, tau: 0.5}}
  - {steps: 150}
output:
  thermo: {every: 25, columns: [pxx, pyy, pzz, pxy, pxz, pyz]}
  trajectory: false
