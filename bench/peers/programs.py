"""How to run each peer once, and how to read its time and temperature."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cases
from cases import Case

HERE = Path(__file__).resolve().parent


class RunError(Exception):
    """A program failed, or printed something unexpected."""


@dataclass(frozen=True)
class Hardware:
    gpu: bool
    threads: int


@dataclass(frozen=True)
class Timing:
    seconds: float
    temperature: float


Peer = Callable[[Case, Hardware, int], Timing]
"""Warms up, then times so many steps."""


def output_of(command: list[str], hardware: Hardware, folder: Path | None = None) -> str:
    environment = os.environ | {"OMP_NUM_THREADS": str(hardware.threads)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise RunError(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[-800:]}")
    return done.stdout


def last_match(pattern: str, text: str) -> str:
    matches: list[str] = re.findall(pattern, text, re.MULTILINE)
    if not matches:
        raise RunError(f"nothing matches {pattern!r} in:\n{text[-800:]}")
    return matches[-1]


def write_gromacs_inputs(folder: Path, case: Case, hardware: Hardware, steps: int) -> None:
    values = {
        "atoms": case.atoms,
        "mass": cases.MASS_DALTON,
        "sigma": cases.SIGMA_NM,
        "epsilon": cases.EPSILON_KJ_PER_MOL,
        "cutoff": case.cutoff * cases.SIGMA_NM,
        "temperature": cases.INITIAL_TEMPERATURE * cases.EPSILON_KELVIN,
        "timestep": cases.TIMESTEP * cases.TAU_PS,
        "steps": cases.WARMUP_STEPS + steps,
        "list_life": 100 if hardware.gpu else 20,
    }
    for name in ("lj.mdp", "lj.top"):
        (folder / name).write_text((HERE / "gromacs" / name).read_text().format_map(values))
    with (folder / "lj.gro").open("w") as file:
        print("fcc", case.atoms, sep="\n", file=file)
        for index, (x, y, z) in enumerate(case.positions_nm(), start=1):
            number = index % 100_000
            print(f"{number:5}Ar      Ar{number:5}{x:8.3f}{y:8.3f}{z:8.3f}", file=file)
        print(*[case.edge_nm] * 3, file=file)


def gromacs(program: str, case: Case, hardware: Hardware, steps: int) -> Timing:
    prepare = "grompp -f lj.mdp -p lj.top -c lj.gro -o lj.tpr -maxwarn 1"
    run = f"mdrun -deffnm lj -noconfout -ntmpi 1 -ntomp {hardware.threads}"
    run += f" -resetstep {cases.WARMUP_STEPS} -nb {'gpu' if hardware.gpu else 'cpu'}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_gromacs_inputs(folder, case, hardware, steps)
        output_of([program, *prepare.split()], hardware, folder)
        output_of([program, *run.split()], hardware, folder)
        log = (folder / "lj.log").read_text()

    # Energies are in columns 15 wide, with the values under their names. Averages come last.
    lines = log.partition("A V E R A G E S")[0].splitlines()
    row = max(index for index, line in enumerate(lines) if "    Temperature" in line)
    end = lines[row].index("Temperature") + len("Temperature")
    kelvin = float(lines[row + 1][end - 15 : end])
    return Timing(float(last_match(r"^ +Time: +\S+ +(\S+)", log)), kelvin / cases.EPSILON_KELVIN)


def run_lammps(
    program: str, script: str, variables: Mapping[str, str | float], hardware: Hardware
) -> str:
    command = [program, "-in", str(HERE / "lammps" / script), "-log", "none", "-nocite"]
    for name, value in variables.items():
        command += ["-var", name, str(value)]
    if hardware.gpu:
        command += ["-kokkos", "on", "g", "1", "-suffix", "kk"]
    else:
        command += ["-suffix", "omp" if hardware.threads > 1 else "opt"]
    return output_of(command, hardware)


def lammps(program: str, case: Case, hardware: Hardware, steps: int) -> Timing:
    system = {"cells": case.cells, "cutoff": case.cutoff}
    length = {"warmup": cases.WARMUP_STEPS, "steps": steps}
    log = run_lammps(program, "lj.in", system | length, hardware)
    return Timing(
        float(last_match(r"^Loop time of (\S+)", log)),
        float(last_match(r"^ *\d+ +(\S+) +\S+ *\nLoop time", log)),
    )


def openmm(python: str, platform: str, case: Case, hardware: Hardware, steps: int) -> Timing:
    command = [python, "-B", str(HERE / "openmm_lj.py"), case.name, "--platform", platform]
    command += ["--steps", str(steps), "--threads", str(hardware.threads)]
    seconds, temperature = output_of(command, hardware).split()[-2:]
    return Timing(float(seconds), float(temperature))


def python_with_openmm() -> str | None:
    for folder in os.get_exec_path():
        python = shutil.which("python3", path=folder)
        if python is not None:
            trial = subprocess.run([python, "-c", "import openmm"], capture_output=True)
            if trial.returncode == 0:
                return python
    return None


def installed_peers(hardware: Hardware) -> dict[str, Peer]:
    peers: dict[str, Peer] = {}
    if program := shutil.which("gmx"):
        peers["GROMACS"] = partial(gromacs, program)
    if program := shutil.which("lmp") or shutil.which("lmp_serial"):
        peers["LAMMPS"] = partial(lammps, program)
    if python := python_with_openmm():
        for platform in ["CUDA", "OpenCL"] if hardware.gpu else ["CPU"]:
            peers[f"OpenMM {platform}"] = partial(openmm, python, platform)
    return peers
