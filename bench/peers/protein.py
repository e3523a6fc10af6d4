#!/usr/bin/env python3
"""Times dhfr in Lockstep and in GROMACS, on the CPU. ParmEd converts its files."""

import tempfile
from pathlib import Path

import parmed  # type: ignore[import-not-found, import-untyped, unused-ignore]
from molecules import compare, parser_for, time_gromacs

STEPS = 400
RIGID_WATER = """[ settles ]
1 1 0.09572 0.15136

[ exclusions ]
1 2 3
2 1 3
3 1 2

"""


def convert(files: Path, folder: Path) -> None:
    raw = parmed.load_file(str(files / "dhfr-jac.prmtop.gz"))
    system = parmed.amber.AmberParm.from_rawdata(raw)
    system.load_rst7(str(files / "dhfr-jac.ncrst"))
    system.save(str(folder / "protein.gro"))
    topology = folder / "protein.top"
    system.save(str(topology))
    # The water comes last. ParmEd gives it three bonds, and GROMACS is faster with SETTLE.
    molecules, system_mark, rest = topology.read_text().partition("[ system ]")
    topology.write_text(molecules.rpartition("[ bonds ]")[0] + RIGID_WATER + system_mark + rest)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("files", type=Path, help="the folder that has dhfr-jac.*")
    parser.add_argument("--keep", type=Path, help="only convert the files, into this folder")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(exist_ok=True)
        convert(options.files, options.keep)
        return
    with tempfile.TemporaryDirectory() as name:
        convert(options.files, Path(name))
        theirs = time_gromacs(options, Path(name), "protein", STEPS)
    compare(options, ["dhfr", "--files", str(options.files)], theirs)


if __name__ == "__main__":
    main()
