# NIST's table for the Lennard-Jones liquid: two temperatures and five densities, in one sweep.
#   lockstep run lj-nist-eos.yaml
#   lockstep analyze sweep lj-nist-eos.out
# Per atom, of which there are 500, expect these potential energies. The pressures are those of
# NIST's Monte Carlo, and dynamics gives up to 0.02 less, as lj-nist-liquid.yaml explains.
#   density      0.776    0.780    0.820    0.860    0.900
#   T = 0.85  U  -5.512   -5.539   -5.795   -6.031   -6.239
#             p   0.007    0.048    0.554    1.27     2.23
#   T = 0.90  U  -5.469   -5.496   -5.746   -5.975   -6.177
#             p   0.241    0.279    0.824    1.578    2.585
units: lj

sweep:
  run.measure.thermostat.temperature, run.settle.thermostat.temperature: [0.85, 0.9]
  system.lattice.density: [0.776, 0.78, 0.82, 0.86, 0.9]

system:
  lattice: {type: fcc, cells: [5, 5, 5], species: Ar}
  velocities: {temperature: 3.0}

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
    thermostat: {type: langevin, temperature: 3.0, tau: 0.5}
  - name: settle
    steps: 10000
    thermostat: {type: langevin, tau: 0.5}
  - name: measure
    steps: 200000
    thermostat: {type: langevin, tau: 0.5}

output:
  thermo: {every: 100}
