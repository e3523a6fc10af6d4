# Groups that are frozen, moved, pulled, restrained and thermostatted apart.
units: lj
system:
  lattice: {type: fcc, density: 1, cells: [6, 3, 3], species: Ar}
  periodic: [false, true, true]
  velocities: {temperature: 0.5}
forces: [{type: lj, cutoff: 2, truncation: force-shift, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
groups:
  left: {region: {block: {x: [-1, 1]}}}
  right: {region: {block: {x: [7.5, 10]}}}
  hot: {region: {block: {x: [1, 3]}}}
  cold: {region: {block: {x: [5, 7.5]}}}
  middle: {except: [left, right, hot, cold]}
run:
  - steps: 45
    timestep: 0.004
    freeze: left
    move: {group: right, velocity: [0.5, 0.1, 0], axes: [x, y]}
    thermostat:
      - {type: langevin, group: hot, temperature: 1, tau: 0.2}
      - {type: nose-hoover, group: cold, temperature: 0.1, tau: 0.2}
      - {type: bussi, group: middle, temperature: 0.5, tau: 0.05}
  - steps: 45
    restrain: {group: left, k: 50}
    pull: {group: right, force: [1, 0, -0.5]}
    output: {thermo: {every: {log: 2}}}
  - minimize: {max_steps: 15}
    restrain: {group: left, k: 50}
    freeze: {group: right, axes: [x]}
output:
  thermo: {every: 15, columns: [heat_hot, heat_cold, temperature_middle, fx_right, restraints, work]}
  trajectory: false
