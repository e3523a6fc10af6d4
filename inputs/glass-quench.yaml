# The Kob-Andersen mixture is cooled into a glass, aged, and relaxed to its nearest minimum.
# The last row of thermo.csv has that minimum's energy. Expect -7.65 per atom, within 0.02.
#   lockstep analyze msd glass-quench.out --stage age
units: lj

system:
  random: {atoms: 1000, density: 1.2, gap: 0.7, species: {A: 0.8, B: 0.2}}

forces:
  - type: lj
    cutoff: 2.5
    truncation: shift
    coefficients:
      A: {epsilon: 1.0, sigma: 1.0}
      A B: {epsilon: 1.5, sigma: 0.8, cutoff: 2.0}
      B: {epsilon: 0.5, sigma: 0.88, cutoff: 2.2}

run:
  - name: unpack
    minimize: {force_tolerance: 10}
  - name: liquid
    time: 50
    timestep: 0.005
    velocities: {temperature: 1.0}
    thermostat: {type: bussi, temperature: 1.0, tau: 0.5}
  - name: quench
    time: 700
    thermostat: {type: bussi, temperature: {from: 1.0, to: 0.3}, tau: 0.5}
  - name: age
    time: 250
    thermostat: {type: bussi, temperature: 0.3, tau: 0.5}
    output: {trajectory: {every: {log: 2}}}
  - name: minimum
    minimize: {force_tolerance: 0.01}

output:
  thermo: {every: 200}
  trajectory: {every: 10000}
