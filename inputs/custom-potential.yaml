# A potential typed as a formula: the Gaussian core, a model of polymer coils that can overlap.
# Over the last stage, expect a pressure of 0.899. The mean-field estimate, which ignores the
# liquid's structure, is density T + pi^1.5 density^2 / 2 = 0.946.
units: lj

system:
  random: {atoms: 1000, density: 0.5, gap: 0.5, species: coil}
  velocities: {temperature: 0.5}

forces:
  - type: expression
    energy: epsilon * exp(-(r/sigma)^2)
    cutoff: 4
    coefficients:
      coil: {epsilon: 1.0, sigma: 1.0}

run:
  - name: settle
    time: 50
    timestep: 0.05
    thermostat: &bath {type: nose-hoover, temperature: 0.5, tau: 2}
  - name: measure
    time: 1000
    thermostat: *bath
