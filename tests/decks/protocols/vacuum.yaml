units: real
system: {file: ../../data/molecules/mixture.gro, topology: ../../data/molecules/mixture.top, velocities: {temperature: 400}}
forces: [{type: topology, cutoff: none}]
run: [{steps: 40, timestep: 1 fs}]
output:
  thermo: {every: 10}
