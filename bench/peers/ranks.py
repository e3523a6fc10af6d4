#!/usr/bin/env python3
"""Times protein-1m in GROMACS on 16 ranks of the CPU, and as 16 separate runs of a rank's atoms."""

import argparse
import math
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import HERE, Hardware, last_match, output_of

RANKS = 16
STEPS = 200
DHFR_ATOMS = 23558
STEPS_IN_A_NANOSECOND = 250_000
PRESSURE = "pcoupl = c-rescale\ntau-p = 5\nref-p = 1\ncompressibility = 4.5e-5\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, help="the folder that protein.py --keep has written")
    parser.add_argument("--gromacs", default="gmx")
    options = parser.parse_args()
    files = options.files.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def gmx(line: str) -> None:
            output_of([options.gromacs, *line.split()], Hardware(gpu=False, threads=1), folder)

        def speed(copies: tuple[int, int, int], runs: list[str]) -> float:
            """Returns the sum over these runs, in million atom-steps per second."""
            head, mark, molecules = (files / "protein.top").read_text().partition("[ molecules ]")
            (folder / "topol.top").write_text(head + mark + molecules * math.prod(copies))
            settings = (HERE / "gromacs/protein.mdp").read_text().format(steps=STEPS)
            (folder / "grompp.mdp").write_text(settings + PRESSURE)
            gmx(f"genconf -f {files}/protein.gro -o conf.gro -nbox {' '.join(map(str, copies))}")
            gmx("grompp -maxwarn 2")
            mdrun = "mdrun -s topol.tpr -nb cpu -noconfout -resethway -notunepme -ntomp 1 -pin on"
            with ThreadPoolExecutor(len(runs)) as pool:
                list(pool.map(gmx, [f"{mdrun} -deffnm {n} {run}" for n, run in enumerate(runs)]))
            logs = [(folder / f"{n}.log").read_text() for n in range(len(runs))]
            per_day = sum(float(last_match(r"^Performance: +(\S+)", log)) for log in logs)
            return per_day * STEPS_IN_A_NANOSECOND / 86400 * DHFR_ATOMS * math.prod(copies) / 1e6

        most = speed((1, 1, 3), [f"-ntmpi 1 -pinoffset {n} -pinstride 1" for n in range(RANKS)])
        split = speed((4, 4, 3), [f"-ntmpi {RANKS}"])
    print(f"{RANKS} ranks: {split:.2f}, which is {split / most:.0%} of {most:.2f} in separate runs")


if __name__ == "__main__":
    main()
