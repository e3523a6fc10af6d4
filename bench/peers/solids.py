#!/usr/bin/env python3
"""Times copper, silicon and nickel in Lockstep and in LAMMPS, on the CPU."""

import argparse
import json
import os
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

from cases import WARMUP_STEPS
from programs import HERE, Hardware, last_match, output_of, run_lammps

STEPS = 100
REPEATS = 3


@dataclass(frozen=True)
class Solid:
    style: str
    coefficients: str  # Those of pair_coeff, with {0} for the folder.
    lattice: str
    constant: float
    cells: int
    mass: float
    temperature: float
    timestep: float


SOLIDS = {
    "eam-32k": Solid("eam", "{0}/Cu_u3.eam", "fcc", 3.615, 20, 63.55, 1600, 0.005),
    "tersoff-32k": Solid("tersoff", "{0}/Si.tersoff Si", "diamond", 5.431, 16, 28.085, 1000, 0.001),
    "meam-32k": Solid(
        "meam", "{0}/library.meam Ni4 {0}/Ni.meam Ni4", "fcc", 3.52, 20, 58.71, 1600, 0.005
    ),
    "adp-32k": Solid("adp", "{0}/Ni.adp Ni", "fcc", 3.52, 20, 58.71, 1600, 0.005),
}


def lammps_rate(program: str, solid: Solid, files: Path, hardware: Hardware) -> float:
    variables = asdict(solid) | {"warmup": WARMUP_STEPS, "steps": STEPS}
    variables["coefficients"] = solid.coefficients.format(files)
    logs = [run_lammps(program, "solid.in", variables, hardware) for _ in range(REPEATS)]
    seconds = statistics.median(float(last_match(r"^Loop time of (\S+)", log)) for log in logs)
    return int(last_match(r"steps with (\d+) atoms", logs[0])) * STEPS / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, help="LAMMPS's folder of potentials")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--lockstep", default=str(HERE.parents[1] / "build" / "bin" / "lockstep"))
    parser.add_argument("--lammps", default="lmp")
    options = parser.parse_args()
    hardware = Hardware(gpu=False, threads=options.threads)

    print(f"{'M atom-steps/s':14} Lockstep   LAMMPS    ratio")
    for name, solid in SOLIDS.items():
        command = [options.lockstep, "bench", name, "--files", str(options.files), "--json"]
        command += ["--backend", "cpu", "--threads", str(options.threads)]
        ours = json.loads(output_of(command, hardware))["results"][0]["atom_steps_per_second"]
        theirs = lammps_rate(options.lammps, solid, options.files, hardware)
        print(f"{name:14} {ours / 1e6:8.2f} {theirs / 1e6:8.2f} {ours / theirs:8.2f}", flush=True)


if __name__ == "__main__":
    main()
