# Copper with eight grains, each 5 nm wide, is pulled at 300 K.
# Expect the stress to peak at about 1.75 GPa, near a strain of 0.04, and the metal to flow at 1.55 GPa.
#   lockstep analyze plot polycrystal.out --stage pull --columns stress_xx --against strain_x
#   lockstep render polycrystal.out --color structure
units: metal

system:
  box: [90, 90, 90]
  parts:
    - lattice: {type: fcc, constant: 3.615, species: Cu}
      grains: 8

forces:
  - {type: eam, file: potentials/CuNi.eam.alloy}

run:
  - {name: relax, minimize: {force_tolerance: 0.05}}
  - name: anneal
    time: 20 ps
    timestep: 5 fs
    velocities: {temperature: 600}
    thermostat: &bath {type: bussi, temperature: 300, tau: 0.2}
    barostat: {type: c-rescale, pressure: 0, coupling: anisotropic, tau: 2, modulus: 140 GPa}
  - name: pull
    time: 100 ps
    thermostat: *bath
    barostat: {type: c-rescale, pressure: {y: 0, z: 0}, tau: 2, modulus: 140 GPa}
    deform: {x: {strain_rate: 1e9 /s}}

output:
  thermo: {every: 0.2 ps, columns: [strain_x, pxx]}
  trajectory: {every: 10 ps}
