# The elastic constants of silicon at zero temperature, from twelve small strains.
# Expect C11 = 151.4, C12 = 76.4 and C44 = 56.4 GPa, which are those of Stillinger and Weber's model.
#   lockstep analyze elastic elastic-constants.out
units: metal

system:
  lattice: {type: diamond, constant: 5.43, cells: [2, 2, 2], species: Si}

forces:
  - {type: sw, file: potentials/Si.sw}

run:
  - minimize: {pressure: 0}
  - elastic: {}
