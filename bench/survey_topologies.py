#!/usr/bin/env python3
"""Reports which of the topologies in a folder Lockstep loads, and why it refuses the others.

It is meant for the data of conda-forge's mdanalysistests. A topology is read with a structure of
as many atoms that is made up here, since most have none that Lockstep reads.
"""

import argparse
import bz2
import gzip
import json
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SUFFIXES = {".psf", ".prmtop", ".parm7", ".top", ".itp", ".data"}
# These are the usual styles for a data file that names none, by their number of coefficients.
STYLES = {
    "pair": {2: "lj", 4: "lj"},
    "bond": {2: "harmonic"},
    "angle": {2: "harmonic", 4: "charmm"},
    "dihedral": {3: "harmonic", 4: "charmm"},
    "improper": {2: "harmonic", 3: "cvff"},
}
# An itp that includes no force field is tried with each of these.
FORCE_FIELDS = ("gromos54a7.ff", "oplsaa.ff")


@dataclass
class Survey:
    program: str
    scratch: Path
    includes: list[str]
    parameters: list[list[str]]

    def refusal(self, system: dict[str, Any], forces: list[dict[str, Any]]) -> str | None:
        deck = {"units": "real", "constraints": "water", "system": system, "forces": forces}
        path = self.scratch / "deck.yaml"
        path.write_text(json.dumps(deck))
        done = subprocess.run(
            [self.program, "check", path], capture_output=True, text=True, errors="replace"
        )
        if done.returncode == 0:
            return None
        if done.returncode != 2:
            return f"FAILED with the status {done.returncode}"
        faults = [line for line in done.stderr.splitlines() if "warning" not in line.lower()]
        return re.sub(r"(?<![\w.])/\S*/", "", faults[0])

    def with_structure(self, system: dict[str, Any], atoms: int) -> str | None:
        """Puts the atoms on a grid that is small against its box, so that no bond is too long."""
        side = round(atoms ** (1 / 3)) + 1
        places = ((n % side, n // side % side, n // side**2) for n in range(atoms))
        lines = "".join(f"{3 * x:12.7f}{3 * y:12.7f}{3 * z:12.7f}\n" for x, y, z in places)
        structure = self.scratch / "grid.rst7"
        structure.write_text(f"grid\n{atoms}\n{lines}")
        whole = {**system, "file": str(structure), "box": [12 * side + 30] * 3}
        return self.refusal(whole, [{"type": "topology", "cutoff": 9, "truncation": "none"}])

    def charmm(self, path: Path, text: str) -> str | None:
        count = re.search(r"(\d+) +!NATOM", text)
        systems = [
            {"topology": str(path), "parameters": files} for files in self.parameters or [[]]
        ]
        return furthest(
            [self.with_structure(one, int(count[1]) if count else 1) for one in systems]
        )

    def amber(self, path: Path, text: str) -> str | None:
        count = re.search(r"%FLAG POINTERS.*\n(?:%.*\n)* *(\d+)", text)
        return self.with_structure({"topology": str(path)}, int(count[1]) if count else 1)

    def gromacs(self, path: Path, folder: Path) -> str | None:
        system = {"topology": str(path), "include": [str(folder), *self.includes]}
        # The message about a structure with too many atoms has the topology's count.
        fault = self.with_structure(system, 50_000)
        count = re.search(r"the topology has (\d+) atoms", fault or "")
        return self.with_structure(system, int(count[1])) if count else fault

    def molecules(self, path: Path, text: str, folder: Path) -> str | None:
        """An itp gets the top that a user would write for it, with one of each molecule."""
        names = re.findall(r"\[ *moleculetype *\].*\n(?:[ \t]*(?:;.*)?\n)*\s*(\S+)", text)
        listed = "".join(f"{name} 1\n" for name in dict.fromkeys(names))
        own_field = re.search(r"\[ *defaults *\]|forcefield\.itp", text)
        fields = [f'#include "{name}/forcefield.itp"\n' for name in FORCE_FIELDS]
        top = self.scratch / "wrapper.top"
        faults = []
        for field in [""] if own_field else fields:
            top.write_text(f'{field}#include "{path}"\n[ system ]\nOne\n[ molecules ]\n{listed}')
            faults.append(self.gromacs(top, folder))
        return furthest(faults)

    def lammps(self, path: Path, text: str) -> str | None:
        """What the input script would say is made up, and terms with no Coeffs are switched off."""
        styles = {}
        cutoff = 1.0
        for term, usual in STYLES.items():
            section = re.search(rf"^{term.title()}(IJ)? Coeffs(.*)\s+([^#\n]*)", text, re.MULTILINE)
            if section is None:
                styles[term] = "none"
            elif "#" not in section[2]:
                styles[term] = usual.get(len(section[3].split()) - 1, "harmonic")
            elif section[1]:
                cutoff = float(section[3].split()[-1])
        entry = {"type": "topology", "styles": styles, "cutoff": cutoff, "truncation": "none"}
        script = {"mixing": "geometric", "special": {"lj": [0, 0, 0], "coulomb": [0, 0, 0]}}
        forces: list[dict[str, Any]] = [{**entry, **script, "electrostatics": {"method": "plain"}}]
        if styles.get("pair") == "none":
            forces.append({"type": "soft", "cutoff": 1, "coefficients": {"default": {"a": 1}}})
        return self.refusal({"file": str(path), "format": "lammps"}, forces)

    def examine(self, source: Path) -> tuple[str, str | None] | None:
        """Returns the format and the fault, or nothing if the file describes no molecule."""
        packed = source.suffix in (".gz", ".bz2")
        name = Path(source.stem if packed else source.name)
        if name.suffix not in SUFFIXES:
            return None
        data = source.read_bytes()
        if packed:
            data = (gzip if source.suffix == ".gz" else bz2).decompress(data)
        path = self.scratch / name
        path.write_bytes(data)
        text = data.decode(errors="replace")
        if name.suffix == ".psf":
            return "CHARMM", self.charmm(path, text)
        if name.suffix == ".data":
            return "LAMMPS", self.lammps(path, text)
        if name.suffix in (".prmtop", ".parm7") or "%FLAG" in text:
            return "Amber", self.amber(path, text)
        if name.suffix == ".top":
            return "GROMACS", self.gromacs(path, source.parent)
        if re.search(r"\[ *moleculetype *\]", text):
            return "GROMACS", self.molecules(path, text, source.parent)
        return None


def furthest(faults: list[str | None]) -> str | None:
    """A file loads if it does so with one force field. Otherwise the latest line counts."""

    def line_of(fault: str | None) -> int:
        found = re.search(r":(\d+):", fault or "")
        return int(found[1]) if found else 0

    return None if None in faults else max(faults, key=line_of)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="MDAnalysisTests/data")
    parser.add_argument("--program", default=str(ROOT / "build/bin/lockstep"))
    parser.add_argument("--include", action="append", default=[], help="GROMACS's force fields")
    parser.add_argument(
        "--charmm", action="append", nargs="+", default=[], help="the files of one force field"
    )
    options = parser.parse_args()

    def absolute(names: list[str]) -> list[str]:
        return [str(Path(name).resolve()) for name in names]

    found: Counter[str] = Counter()
    loaded: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        parameters = [absolute(files) for files in options.charmm]
        includes = absolute(options.include)
        survey = Survey(options.program, Path(scratch), includes, parameters)
        for source in sorted(options.folder.resolve().rglob("*.*")):
            if source.is_file() and (result := survey.examine(source)):
                kind, fault = result
                found[kind] += 1
                loaded[kind] += fault is None
                print(f"{source.relative_to(options.folder.resolve())}: {fault or 'loads'}")
    print()
    for kind in sorted(found):
        print(f"{kind}: {loaded[kind]} of {found[kind]}")
    print(f"In all: {loaded.total()} of {found.total()}")


if __name__ == "__main__":
    main()
