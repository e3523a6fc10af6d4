#!/usr/bin/env python3
"""Times the NEP cases against calorine, and ace-4k against LAMMPS, on one thread of the CPU."""

import argparse
import gzip
import json
import tempfile
import time
from pathlib import Path

import ase.io
from calorine.calculators import CPUNEP  # type: ignore[import-not-found, import-untyped, unused-ignore]
from programs import HERE, Hardware, last_match, output_of

ONE_THREAD = Hardware(gpu=False, threads=1)
# calorine's time goes by the atoms, so it gets only some thousands.
COPIES = {"carbon": 7, "pbte": 7, "batio3": 8, "unep": 3, "89": 2}
ACE_STEPS = 5
ACE_SCRIPT = f"""units metal
lattice fcc 3.615
region box block 0 10 0 10 0 10
create_box 1 box
create_atoms 1 box
mass 1 63.546
pair_style pace recursive
pair_coeff * * Cu.yace Cu
velocity all create 600 1
neighbor 1 bin
timestep 0.002
fix 1 all nve
run {ACE_STEPS}
"""


def unpack(files: Path, pattern: str, folder: Path) -> Path:
    source = next(files.glob(pattern))
    data = source.read_bytes()
    (folder / "model").write_bytes(gzip.decompress(data) if source.suffix == ".gz" else data)
    return folder / "model"


def calorine_speed(files: Path, name: str, folder: Path) -> float:
    """Of the forces alone, by the fastest of three calls."""
    atoms = ase.io.read(files / "timing" / f"{name}.xyz")
    assert isinstance(atoms, ase.Atoms)
    atoms *= COPIES[name]
    atoms.calc = CPUNEP(str(unpack(files, f"nep-{name}/nep.txt*", folder)))
    seconds = []
    for seed in range(3):
        atoms.rattle(0.04, seed=seed)
        start = time.perf_counter()
        atoms.get_forces()
        seconds.append(time.perf_counter() - start)
    return len(atoms) / min(seconds)


def lammps_speed(files: Path, program: str, folder: Path) -> float:
    unpack(files, "ace-copper/Cu.yace*", folder).rename(folder / "Cu.yace")
    (folder / "ace.in").write_text(ACE_SCRIPT)
    log = output_of([program, "-in", "ace.in", "-log", "none", "-nocite"], ONE_THREAD, folder)
    return 4000 * ACE_STEPS / float(last_match(r"^Loop time of (\S+)", log))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, help="the folder of the models, as for bench")
    parser.add_argument("--device", default="0", help="as `lockstep devices` numbers the CPU's")
    parser.add_argument("--lockstep", default=str(HERE.parents[1] / "build" / "bin" / "lockstep"))
    parser.add_argument("--lammps", default="lmp")
    options = parser.parse_args()
    for name in [*COPIES, "ace"]:
        with tempfile.TemporaryDirectory() as folder:
            if name == "ace":
                case, theirs = "ace-4k", lammps_speed(options.files, options.lammps, Path(folder))
            else:
                case, theirs = f"nep-{name}-32k", calorine_speed(options.files, name, Path(folder))
        command = [options.lockstep, "bench", case, "--files", str(options.files), "--json"]
        command += ["--backend", "cpu", "--threads", "1", "--device", options.device]
        command += ["--set", "performance.tune=false"]
        ours = json.loads(output_of(command, ONE_THREAD))["results"][0]["atom_steps_per_second"]
        print(
            f"{case}: atom-steps/s: ours {ours:.0f}, peer {theirs:.0f}, ratio {ours / theirs:.1f}"
        )


if __name__ == "__main__":
    main()
