#!/usr/bin/env python3
"""Times water-81k in Lockstep and in GROMACS, on the CPU."""

import argparse
import json
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from cases import WARMUP_STEPS
from programs import HERE, Hardware, last_match, output_of

MOLECULES = 27_000
EDGE_NM = 9.3128
STEPS = 100
REPEATS = 3


def gromacs_ns_per_day(program: str, hardware: Hardware) -> float:
    """For as many molecules as ours, since GROMACS's own packing gives a few more or fewer."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def gmx(command: str) -> None:
            output_of([program, *command.split()], hardware, folder)

        shutil.copy(HERE / "gromacs" / "water.top", folder)
        settings = (HERE / "gromacs" / "water.mdp").read_text()
        (folder / "water.mdp").write_text(settings.format(steps=WARMUP_STEPS + STEPS))
        gmx(f"solvate -cs spc216 -box {EDGE_NM} -p water.top -o water.gro")
        gmx("grompp -f water.mdp -p water.top -c water.gro -o water.tpr")
        molecules = int(last_match(r"^SOL +(\d+)", (folder / "water.top").read_text()))
        rates = []
        for _ in range(REPEATS):
            gmx(
                f"mdrun -deffnm water -noconfout -nb cpu -ntmpi 1 -ntomp {hardware.threads}"
                f" -resetstep {WARMUP_STEPS}"
            )
            rates.append(last_match(r"^Performance: +(\S+)", (folder / "water.log").read_text()))
    return statistics.median(map(float, rates)) * molecules / MOLECULES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--lockstep", default=str(HERE.parents[1] / "build" / "bin" / "lockstep"))
    parser.add_argument("--gromacs", default="gmx")
    options = parser.parse_args()
    hardware = Hardware(gpu=False, threads=options.threads)

    command = [options.lockstep, "bench", "water-81k", "--json", "--backend", "cpu"]
    command += ["--threads", str(options.threads)]
    ours = json.loads(output_of(command, hardware))["results"][0]["ns_per_day"]
    theirs = gromacs_ns_per_day(options.gromacs, hardware)
    print(f"ns/day: Lockstep {ours:.2f}, GROMACS {theirs:.2f}, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
