# From LAMMPS, by generate.py.
lennard_jones_walls: {potential: -390.3379815, kinetic: 110.1471773, walls: -73.3919408}
harmonic_and_reflecting_walls: {potential: -297.4315668, kinetic: 123.5390871, walls: 2.285106}
cluster: {potential: -270.4275268, temperature: 0.7393744}
two_dimensions: {potential: -86.5363005, temperature: 0.8213289, pressure: 4.017294, volume: 64.4, pxy: 0.4452511}
frozen_and_moved: {potential: -444.8159234, temperature: 0.7349828, fx_high: -126.5142936, fz_low: 16.6726091}
pulled_and_restrained: {potential: -417.7749008, restraints: 13.666088, kinetic: 122.6817398, kinetic_first: 23.2215914}
nose_hoover_on_an_ideal_gas: {temperature: 1.857254}
tension: {potential: -387.746615, temperature: 0.5496864, pxx: -1.321964, pyy: 0.1718583, lx: 5.4855}
shear_past_a_flip: {potential: -57.5000157, temperature: 2.783951, pxy: -9.7676919, xy: -1.908}
strain_at_once: {potential: -478.1475423, pxx: -0.9146165, pzz: 2.6930903, pyz: -4.3979586, yz: 0.45315,
  volume: 106.1979093}
density_at_once: {potential: -445.5489434, pressure: 12.6682707, density: 1.2}
minimum: {potential: -526.3278679, pxx: -2.4156667, pxy: -0.0930798}
minimum_with_a_triclinic_box: {potential: -543.6911055, lx: 4.5483855, ly: 4.5796382, lz: 4.5726983, xy: -0.0006294,
  xz: 0.0049474, yz: 0.0018386, pxx: 2.0, pyz: 0.0}
minimum_of_a_film: {potential: -487.5357837, lx: 4.5931612, ly: 4.5931612}
