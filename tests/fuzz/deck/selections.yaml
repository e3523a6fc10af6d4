units: real
system: {water: {model: tip3p, molecules: 64}}
forces: [{type: topology, cutoff: 5}]
groups:
  shell: byres (around 3.5 group first and not element H) or same fragment as bynum 4-6
  first: {select: "water and resid -1:2A 4 to 5 and name [!H]* or prop abs charge>=0.5 and point 1 2 3 4"}
