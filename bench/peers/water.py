#!/usr/bin/env python3
"""Times water-81k in Lockstep and in GROMACS, on the CPU."""

import shutil
import tempfile
from pathlib import Path

from molecules import compare, hardware_of, parser_for, time_gromacs
from programs import HERE, last_match, output_of

MOLECULES = 27_000
EDGE_NM = 9.3128
STEPS = 100


def main() -> None:
    options = parser_for(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(HERE / "gromacs" / "water.top", folder)
        solvate = f"solvate -cs spc216 -box {EDGE_NM} -p water.top -o water.gro"
        output_of([options.gromacs, *solvate.split()], hardware_of(options), folder)
        # GROMACS's own packing gives a few more or fewer molecules than ours.
        molecules = int(last_match(r"^SOL +(\d+)", (folder / "water.top").read_text()))
        theirs = time_gromacs(options, folder, "water", STEPS) * molecules / MOLECULES
    compare(options, ["water-81k"], theirs)


if __name__ == "__main__":
    main()
