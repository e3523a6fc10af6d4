# A copper wire along [100], 3 nm thick, is pulled at 300 K until it yields.
# Expect pxx to peak near -51,000 bar, at a strain of 0.14. It is spread over the square that
# encloses the atoms, so the stress on the wire's own first cross-section is 1.16 times that: 5.9 GPa.
#   lockstep view copper-nanowire.out --color structure
units: metal

system:
  lattice: {type: fcc, constant: 3.615, cells: [24, 10, 10], species: Cu}
  region: {cylinder: {axis: x, radius: 15}}
  periodic: [true, false, false]

forces:
  - {type: eam, file: potentials/CuNi.eam.alloy}

run:
  - name: settle
    time: 30 ps
    timestep: 4 fs
    velocities: {temperature: 600}
    thermostat: &bath {type: bussi, temperature: 300, tau: 0.2}
    barostat: {type: c-rescale, pressure: {x: 0}, tau: 1, modulus: 20 GPa}
  - name: pull
    time: 150 ps
    thermostat: *bath
    deform: {x: {strain_rate: 1e9 /s}}

output:
  thermo: {every: 0.2 ps, columns: [strain_x, pxx]}
  trajectory: {every: 5 ps, fields: [position, stress]}
