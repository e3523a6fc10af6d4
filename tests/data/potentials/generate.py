"""Writes this folder's structures, its made-up potentials, and what LAMMPS gives for cases.yaml.

Usage: generate.py LMP REFERENCE_POTENTIALS. It needs NumPy and PyYAML.
"""

import gzip
import itertools
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml

HERE = Path(__file__).resolve().parent
KEPT_FORCES = 24
# LAMMPS converts a file in eV with 23.060549, and the SI's constants give 23.0605478.
ROUNDED_KCAL = 1.602176634 * 6.02214076 / 0.4184 / 23.060549
BAR_OR_ATM = {"metal": 1.6021765e6, "real": 68568.415}  # LAMMPS's own


def write_structure(name, edge, atoms, gap, random):
    tilt = np.array([0.16, -0.11, 0.13]) * edge
    cell = np.array([[edge, 0, 0], [tilt[0], edge, 0], [tilt[1], tilt[2], edge]])
    placed = random.random((1, 3))
    while len(placed) < atoms:
        new = random.random(3)
        if np.linalg.norm(((placed - new + 0.5) % 1 - 0.5) @ cell, axis=1).min() > gap:
            placed = np.vstack([placed, new])
    lines = ["Atoms at random", "", f"{atoms} atoms", "2 atom types"]
    lines += [f"0 {edge} {axis}lo {axis}hi" for axis in "xyz"]
    lines += ["{:.4f} {:.4f} {:.4f} xy xz yz".format(*tilt), "", "Masses", "", "1 30", "2 60"]
    lines += ["", "Atoms # atomic", ""]
    for number, (x, y, z) in enumerate(placed @ cell, 1):
        lines.append(f"{number} {random.integers(1, 3)} {x:.3f} {y:.3f} {z:.3f}")
    (HERE / name).write_text("\n".join(lines) + "\n")


def write_potential(name, lines):
    (HERE / name).write_text("\n".join(["# UNITS: metal COMMENT: Made up, for tests", *lines, ""]))


def write_three_body_potentials():
    sw, tersoff, zbl, modified, vashishta = [], [], [], [], []
    for i, j, k in itertools.product((0, 1), repeat=3):
        names = " ".join("AB"[n] for n in (i, j, k))
        pair, angle = i + j, j + k
        sw.append(
            f"{names} {2 + (2 * i + angle) / 10} {2.1 - pair / 10:g} 1.8 {21 + 3 * angle + i}"
            f" {1.2 - pair / 5:g} {-0.33 + angle / 20:g} 7.05 0.6 {4 + pair / 2} {pair / 4}"
            f" {0.001 if pair == 1 else 0}"
        )
        tersoff.append(
            f"{names} {3 - 2 * i} {1 - k / 5} {1.3 - j / 2} {4.8 + angle} 2.04 {-0.1 * angle:.1f}"
            f" {23 - 21 * i - j} 0.34 {1.33 + pair / 10:g} {95 + 10 * pair} {3 - (i + k) / 10}"
            f" {0.2 - (j + k) % 2 / 20:g} 3.24 {3265 - 200 * pair}"
        )
        zbl.append(f"{tersoff[-1]} {14 - 8 * i} {14 - 8 * j} {1.7 + pair / 10:g} {8 + pair}")
        modified.append(
            f"{names} {1 + 2 * i} {1.5 - k / 2} {-0.36 + angle / 10:g} {1 + i / 2} 1"
            f" {1.35 + pair / 10:g} {121 + 5 * pair} {3 - (i + k) / 10} 0.3 3.23 {3281 - 99 * pair}"
            f" {0.94 - j / 5:g} 0.2 {730418 - 1e5 * k:g} 1e6 {1 - angle / 4} 26 {pair / 50}"
        )
        charges = " ".join(("1.2", "-0.9")[n] for n in (i, j))
        vashishta.append(
            f"{names} {150 + 200 * pair} {7 + pair} {charges} 4.5 {10 * pair} 2.5 {20 * pair}"
            f" {4.8 - pair / 5:g} {5 + i + 2 * angle} {1 - pair / 10} {3 - pair / 10} {5 * i}"
            f" {-0.33 - angle / 10:g}"
        )
    write_potential("AB.sw", sw)
    write_potential("AB.tersoff", tersoff)
    write_potential("AB.tersoff.zbl", zbl)
    write_potential("AB.tersoff.modc", modified)
    write_potential("AB.vashishta", vashishta)


def write_adp():
    density, r = np.linspace(0, 11.5, 24), np.linspace(0, 4.6, 24)
    fading = (1 - r / r[-1]) ** 3

    def row(values):
        return " ".join(f"{value:.4g}" for value in values)

    lines = ["", "", "2 A B", "24 0.5 24 0.2 4.6"]
    for n in range(2):
        lines += [f"{13 + n} {30 + 30 * n} 4 fcc", row(-(2 + n) * np.log1p(density))]
        lines.append(row((4 + n) * fading))
    lines += [row(r * fading * (2.6 + n / 10 - r) * 9) for n in range(3)]
    lines += [row(fading * np.cos(r + n)) for n in range(3)]
    lines += [row(fading * np.sin(r - n) / 2) for n in range(3)]
    write_potential("AB.adp", lines)


def write_table():
    lines = []
    for keyword, header, r in (
        ("EVEN", "N 31 R 1.5 4.5", np.linspace(1.5, 4.5, 31)),
        ("UNEVEN", "N 25 FPRIME -9 0.01", np.geomspace(1.6, 4.4, 25).round(4)),
    ):
        energy, force = np.cos(2 * r) * 8 / r**3, (2 * np.sin(2 * r) + 3 * np.cos(2 * r) / r)
        rows = enumerate(zip(r, energy, force * 8 / r**3, strict=True), 1)
        lines += ["", keyword, header, ""]
        lines += [f"{n} {x:.4f} {u:.8f} {f:.8f}" for n, (x, u, f) in rows]
    write_potential("pairs.table", lines)


def evaluate(case, lmp, reference, folder):
    units = case.get("units", "metal")
    script = "\n".join(
        [
            f"units {units}",
            f"read_data {case['system']['file']}",
            *case["lammps"],
            "compute w all pressure NULL virial",
            "compute s all stress/atom NULL virial",
            "compute sum all reduce sum c_s[1]",
            "thermo_style custom step pe c_sum c_w[*]",
            "run 0",
            'print "$(pe) $(vol) ' + " ".join(f"$(c_w[{n}])" for n in range(1, 7)) + '"'
            " file totals",
            "write_dump all custom forces fx fy fz c_s[*] modify sort id format float %.10g",
        ]
    )
    script = script.replace("REFERENCE", reference)
    script = script.replace("INPUTS", str(HERE.parents[2] / "inputs/potentials"))
    subprocess.run([lmp], input=script + "\n", text=True, cwd=folder, check=True)
    energy, volume, *pressure = np.loadtxt(folder / "totals")
    forces, stresses = np.hsplit(np.loadtxt(folder / "forces", skiprows=9), [3])

    def short(values):
        scale = ROUNDED_KCAL if units == "real" else 1
        return [float(f"{value * scale:.9g}") for value in values]

    return {
        "potential": short([energy])[0],
        "pressure_times_volume": short(np.array(pressure) * volume / BAR_OR_ATM[units]),
        "rms_force": short([np.sqrt((forces**2).sum(axis=1).mean())])[0],
        "first_forces": short(forces[:KEPT_FORCES].flat),
        "first_virial": short(-stresses[0] / BAR_OR_ATM[units]),
    }


def main(lmp, reference):
    random = np.random.default_rng(6)
    write_structure("metal.data", 13.6, 150, 2.1, random)
    write_structure("crushed.data", 12, 330, 1.2, random)
    write_structure("covalent.data", 10, 60, 1.9, random)
    write_three_body_potentials()
    write_adp()
    write_table()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(HERE, name, dirs_exist_ok=True))
        packed = Path(reference, "AlFe_mm.eam.fs.gz").read_bytes()
        (folder / "AlFe_mm.eam.fs").write_bytes(gzip.decompress(packed))
        cases = yaml.safe_load((HERE / "cases.yaml").read_text())
        results = {key: evaluate(case, lmp, reference, folder) for key, case in cases.items()}
    (HERE / "expected.yaml").write_text(
        "# From LAMMPS, by generate.py. The pressure is xx, yy, zz, xy, xz and yz, as energies.\n"
        + yaml.safe_dump(results, default_flow_style=None, sort_keys=False, width=100)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
