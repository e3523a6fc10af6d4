"""Writes this folder's structures, and what LAMMPS gives for cases.yaml.

Usage: generate.py LMP. It needs NumPy and PyYAML.
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml

HERE = Path(__file__).resolve().parent
FCC = [(0, 0, 0), (0.5, 0.5, 0), (0.5, 0, 0.5), (0, 0.5, 0.5)]
HEX = [(0, 0, 0), (0.5, 0.5, 0)]


def write_structure(name, basis, cells, cell, random):
    """A shaken crystal of two types, with its corner off the origin."""
    moving = np.array([1, 1, cells[2] > 1])
    corner = np.where(moving, -1, -0.5)
    sites = np.array([np.add(n, b) for n in itertools.product(*map(range, cells)) for b in basis])
    places = ((sites + 0.25) * cell + corner + random.uniform(-0.05, 0.05, sites.shape)) * moving
    lines = ["A shaken crystal", "", f"{len(sites)} atoms", "2 atom types"]
    for axis, low, edge in zip("xyz", corner, np.multiply(cells, cell), strict=True):
        lines.append(f"{low:g} {low + edge:g} {axis}lo {axis}hi")
    lines += ["", "Masses", "", "1 1", "2 2", "", "Atoms # atomic", ""]
    for number, (x, y, z) in enumerate(places + 0, 1):
        lines.append(f"{number} {1 + (random.random() < 0.3)} {x:.3f} {y:.3f} {z:.3f}")
    lines += ["", "Velocities", ""]
    for number, (x, y, z) in enumerate(random.normal(size=sites.shape) * moving + 0, 1):
        lines.append(f"{number} {x:.2f} {y:.2f} {z:.2f}")
    (HERE / name).write_text("\n".join(lines) + "\n")


def last_values(case, lmp):
    formulas = case["columns"]
    flat = "dimension 2" in case.get("before", [])
    # A compute is current only if the run's own output has used it.
    first_run = next(n for n, line in enumerate(case["lammps"]) if line.startswith(("run", "min")))
    script = [
        *case.get("before", []),
        f"read_data {HERE / ('plane.data' if flat else 'crystal.data')}",
        "pair_style lj/smooth/linear 2",
        "pair_modify mix arithmetic",
        "pair_coeff 1 1 1 1",
        "pair_coeff 2 2 1 0.9",
        "neigh_modify every 1 delay 0 check no",
        "timestep 0.004",
        *case["lammps"][:first_run],
        *(f"variable {name} equal {formula}" for name, formula in formulas.items()),
        "thermo_style custom step temp pe press " + " ".join(f"v_{name}" for name in formulas),
        "thermo_modify norm no",
        *case["lammps"][first_run:],
        'print "' + " ".join(f"$(v_{name})" for name in formulas) + '" file values',
    ]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([lmp], input="\n".join(script) + "\n", text=True, cwd=folder, check=True)
        values = Path(folder, "values").read_text().split()
    return {name: round(float(value), 7) for name, value in zip(formulas, values, strict=True)}


def main(lmp):
    random = np.random.default_rng(6)
    write_structure("crystal.data", FCC, (3, 3, 3), (1.59, 1.59, 1.59), random)
    write_structure("plane.data", HEX, (7, 4, 1), (1.15, 2, 1), random)
    cases = yaml.safe_load((HERE / "cases.yaml").read_text())
    results = {name: last_values(case, lmp) for name, case in cases.items()}
    (HERE / "expected.yaml").write_text(
        "# From LAMMPS, by generate.py.\n"
        + yaml.safe_dump(results, default_flow_style=None, sort_keys=False, width=100)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
