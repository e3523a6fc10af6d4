# Each case is a structure of this folder, an entry or two of `forces`, and the same for LAMMPS.
# generate.py writes the structures, and LAMMPS's results to expected.yaml.
# INPUTS is inputs/potentials. REFERENCE is the public files' folder, which may be absent.
funcfl:
  system: {file: metal.data, species: [Cu, grip], masses: {Cu: 30, grip: 60}}
  forces: [{type: eam, file: REFERENCE/Cu_u3.eam, elements: {grip: Cu}}]
  lammps: [pair_style eam, pair_coeff * * REFERENCE/Cu_u3.eam]
setfl:
  system: {file: metal.data, species: [Cu, Ni], masses: {Cu: 30, Ni: 60}}
  forces: [{type: eam, file: REFERENCE/CuNi.eam.alloy}]
  lammps: [pair_style eam/alloy, pair_coeff * * REFERENCE/CuNi.eam.alloy Cu Ni]
finnis_sinclair:
  system: {file: metal.data, species: [Fe, Al], masses: {Fe: 30, Al: 60}}
  forces: [{type: eam, file: REFERENCE/AlFe_mm.eam.fs.gz}]
  lammps: [pair_style eam/fs, pair_coeff * * AlFe_mm.eam.fs Fe Al]
zhou:
  system: {file: metal.data, species: [Ni, Cu], masses: {Ni: 30, Cu: 60}}
  forces: [{type: eam, file: INPUTS/CuNi.eam.alloy}]
  lammps: [pair_style eam/alloy, pair_coeff * * INPUTS/CuNi.eam.alloy Ni Cu]
zhou_in_real_units:
  units: real
  system: {file: metal.data, species: [Ni, Cu], masses: {Ni: 30, Cu: 60}}
  forces: [{type: eam, file: INPUTS/CuNi.eam.alloy}]
  lammps: [pair_style eam/alloy, pair_coeff * * INPUTS/CuNi.eam.alloy Ni Cu]
funcfl_beyond_its_table:
  system: {file: crushed.data, species: [Cu, grip], masses: {Cu: 30, grip: 60}}
  forces: [{type: eam, file: REFERENCE/Cu_u3.eam, elements: {grip: Cu}}]
  lammps: [pair_style eam, pair_coeff * * REFERENCE/Cu_u3.eam]
zhou_beyond_its_table:
  system: {file: crushed.data, species: [Ni, Cu], masses: {Ni: 30, Cu: 60}}
  forces: [{type: eam, file: INPUTS/CuNi.eam.alloy}]
  lammps: [pair_style eam/alloy, pair_coeff * * INPUTS/CuNi.eam.alloy Ni Cu]
metal_and_gas:
  system: {file: metal.data, species: [He, Cu], masses: {He: 30, Cu: 60}}
  forces:
    - {type: eam, file: INPUTS/CuNi.eam.alloy}
    - type: lj
      cutoff: 6
      coefficients: {He: {epsilon: 0.001, sigma: 2.56}, He Cu: {epsilon: 0.02, sigma: 2.4}}
  lammps:
    - pair_style hybrid eam/alloy lj/cut 6
    - pair_coeff * * eam/alloy INPUTS/CuNi.eam.alloy NULL Cu
    - pair_coeff 1 1 lj/cut 0.001 2.56
    - pair_coeff 1 2 lj/cut 0.02 2.4
stillinger_weber:
  system: {file: covalent.data, species: [Si, grip]}
  forces: [{type: sw, file: REFERENCE/Si.sw, elements: {grip: Si}}]
  lammps: [pair_style sw, pair_coeff * * REFERENCE/Si.sw Si Si]
stillinger_weber_of_two:
  system: {file: covalent.data, species: [B, A]}
  forces: [{type: sw, file: AB.sw}]
  lammps: [pair_style sw, pair_coeff * * AB.sw B A]
stillinger_weber_with_many_bonds:
  system: {file: crushed.data, species: [Si, grip]}
  forces: [{type: sw, file: INPUTS/Si.sw, elements: {grip: Si}}]
  lammps: [pair_style sw, pair_coeff * * INPUTS/Si.sw Si Si]
tersoff_1988:
  system: {file: covalent.data, species: [Si, grip]}
  forces: [{type: tersoff, file: REFERENCE/Si.tersoff, elements: {grip: Si}}]
  lammps: [pair_style tersoff, pair_coeff * * REFERENCE/Si.tersoff Si Si]
tersoff_1989:
  system: {file: covalent.data, species: [Si, C]}
  forces: [{type: tersoff, file: REFERENCE/SiC.tersoff}]
  lammps: [pair_style tersoff, pair_coeff * * REFERENCE/SiC.tersoff Si C]
tersoff_in_real_units:
  units: real
  system: {file: covalent.data, species: [C, Si]}
  forces: [{type: tersoff, file: INPUTS/SiC.tersoff}]
  lammps: [pair_style tersoff, pair_coeff * * INPUTS/SiC.tersoff C Si]
tersoff_with_both_exponents:
  system: {file: covalent.data, species: [A, B]}
  forces: [{type: tersoff, file: AB.tersoff}]
  lammps: [pair_style tersoff, pair_coeff * * AB.tersoff A B]
semiconductor_and_gas:
  system: {file: covalent.data, species: [Si, He]}
  forces:
    - {type: morse, cutoff: 4.5, coefficients: {default: {d0: 0.02, alpha: 1.2, r0: 3}, Si: none, Si He: {d0: 0.05, alpha: 1.5, r0: 2.6}}}
    - {type: tersoff, file: INPUTS/SiC.tersoff}
  lammps:
    - pair_style hybrid tersoff morse 4.5
    - pair_coeff * * tersoff INPUTS/SiC.tersoff Si NULL
    - pair_coeff 2 2 morse 0.02 1.2 3
    - pair_coeff 1 2 morse 0.05 1.5 2.6
morse:
  system: {file: covalent.data}
  forces:
    - type: morse
      cutoff: 4.5
      truncation: force-shift
      coefficients: {default: {d0: 0.34, alpha: 1.36, r0: 2.87}, 1 2: {d0: 0.5, alpha: 1.1, r0: 2.5, cutoff: 4}}
  lammps:
    - pair_style morse/smooth/linear 4.5
    - pair_coeff * * 0.34 1.36 2.87
    - pair_coeff 1 2 0.5 1.1 2.5 4
buckingham:
  system: {file: covalent.data}
  forces:
    - type: buckingham
      cutoff: 4.5
      tail_correction: true
      coefficients: {default: {a: 1388.8, rho: 0.362, c: 175}, 1 2: {a: 18003.8, rho: 0.205, c: 133.5}}
  lammps:
    - pair_style buck 4.5
    - pair_coeff * * 1388.8 0.362 175
    - pair_coeff 1 2 18003.8 0.205 133.5
    - pair_modify tail yes
yukawa:
  system: {file: covalent.data}
  forces:
    - {type: yukawa, cutoff: 4.5, kappa: 0.7, truncation: shift, coefficients: {1: {a: 14}, 2: {a: 30}}}
  lammps: [pair_style yukawa 0.7 4.5, pair_coeff 1 1 14, pair_coeff 2 2 30, pair_modify shift yes]
soft:
  system: {file: covalent.data}
  forces: [{type: soft, cutoff: 4, mixing: geometric, coefficients: {1: {a: 2}, 2: {a: 5, cutoff: 3}}}]
  lammps: [pair_style soft 4, pair_coeff 1 1 2, pair_coeff 2 2 5 3]
table:
  system: {file: covalent.data}
  forces:
    - type: table
      file: pairs.table
      coefficients: {default: {keyword: EVEN, cutoff: 4.2}, 1 2: {keyword: UNEVEN}}
  lammps:
    - pair_style table spline 20000
    - pair_coeff * * pairs.table EVEN 4.2
    - pair_coeff 1 2 pairs.table UNEVEN
expression:
  system: {file: covalent.data}
  forces:
    - type: expression
      energy: a*exp((sigma - r)/rho) - c/r^6 + d/r**8
      cutoff: 4.5
      truncation: shift
      coefficients:
        default: {a: 0.26, rho: 0.317, sigma: 2.34, c: 1.05, d: -0.5}
        2: {a: 0.16, rho: 0.3, sigma: 3.17, c: 72.4, d: 145.4}
  lammps:
    - pair_style born 4.5
    - pair_coeff * * 0.26 0.317 2.34 1.05 -0.5
    - pair_coeff 2 2 0.16 0.3 3.17 72.4 145.4
    - pair_modify shift yes
zbl:
  system: {file: crushed.data, species: [Cu, grip], masses: {Cu: 30, grip: 60}}
  forces: [{type: zbl, switch_from: 1.8, cutoff: 2.6, elements: {grip: W}}]
  lammps: [pair_style zbl 1.8 2.6, pair_coeff 1 1 29 29, pair_coeff 1 2 29 74, pair_coeff 2 2 74 74]
tersoff_with_zbl:
  system: {file: covalent.data, species: [B, A]}
  forces: [{type: tersoff-zbl, file: AB.tersoff.zbl}]
  lammps: [pair_style tersoff/zbl, pair_coeff * * AB.tersoff.zbl B A]
tersoff_modified:
  system: {file: covalent.data, species: [A, B]}
  forces: [{type: tersoff-mod, file: AB.tersoff.modc}]
  lammps: [pair_style tersoff/mod/c, pair_coeff * * AB.tersoff.modc A B]
vashishta:
  system: {file: covalent.data, species: [B, A]}
  forces: [{type: vashishta, file: AB.vashishta}]
  lammps: [pair_style vashishta, pair_coeff * * AB.vashishta B A]
adp:
  system: {file: metal.data, species: [B, A], masses: {B: 30, A: 60}}
  forces: [{type: adp, file: AB.adp}]
  lammps: [pair_style adp, pair_coeff * * AB.adp B A]
meam_with_defaults:
  system: {file: covalent.data, species: [C, grip], masses: {C: 30, grip: 60}}
  forces: [{type: meam, library: library.meam, library_elements: [C], elements: {grip: C}}]
  lammps: [pair_style meam, pair_coeff * * library.meam C NULL C C]
meam_of_first_neighbors:
  system: {file: metal.data, species: [C, D], masses: {C: 30, D: 60}}
  forces: [{type: meam, library: library.meam, library_elements: [D, C], file: DC.meam}]
  lammps: [pair_style meam, pair_coeff * * library.meam D C DC.meam C D]
meam_of_second_neighbors:
  system: {file: metal.data, species: [A, B]}
  forces: [{type: meam, library: library.meam, library_elements: [A, B], file: AB.meam}]
  lammps: [pair_style meam, pair_coeff * * library.meam A B AB.meam A B]
meam_with_zbl:
  system: {file: crushed.data, species: [A, B]}
  forces: [{type: meam, library: library.meam, library_elements: [A, B], file: AB.meam}]
  lammps: [pair_style meam, pair_coeff * * library.meam A B AB.meam A B]
