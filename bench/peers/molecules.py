"""What the comparisons of molecules with GROMACS on the CPU share."""

import argparse
import json
import os
import statistics
from pathlib import Path

from cases import WARMUP_STEPS
from programs import HERE, Hardware, last_match, output_of

REPEATS = 3


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--device", default="0", help="as `lockstep devices` numbers the CPU's")
    parser.add_argument("--lockstep", default=str(HERE.parents[1] / "build" / "bin" / "lockstep"))
    parser.add_argument("--gromacs", default="gmx")
    return parser


def hardware_of(options: argparse.Namespace) -> Hardware:
    return Hardware(gpu=False, threads=options.threads)


def time_gromacs(options: argparse.Namespace, folder: Path, name: str, steps: int) -> float:
    """Returns ns/day for the .top and the .gro of that name, with our .mdp of that name."""
    settings = (HERE / "gromacs" / f"{name}.mdp").read_text()
    (folder / f"{name}.mdp").write_text(settings.format(steps=WARMUP_STEPS + steps))
    prepare = f"grompp -f {name}.mdp -p {name}.top -c {name}.gro -o {name}.tpr -maxwarn 2"
    run = f"mdrun -deffnm {name} -noconfout -nb cpu -ntmpi 1 -ntomp {options.threads}"
    run += f" -resetstep {WARMUP_STEPS}"
    output_of([options.gromacs, *prepare.split()], hardware_of(options), folder)
    rates = []
    for _ in range(REPEATS):
        output_of([options.gromacs, *run.split()], hardware_of(options), folder)
        log = (folder / f"{name}.log").read_text()
        rates.append(float(last_match(r"^Performance: +(\S+)", log)))
    print("GROMACS uses", last_match(r"^SIMD instructions: +(\S+)", log))
    return statistics.median(rates)


def compare(options: argparse.Namespace, case: list[str], theirs: float) -> None:
    command = [options.lockstep, "bench", *case, "--json", "--backend", "cpu"]
    command += ["--threads", str(options.threads), "--device", options.device]
    result = json.loads(output_of(command, hardware_of(options)))["results"][0]
    ours = result["ns_per_day"]
    print("Lockstep uses", result["device"])
    print(f"ns/day: Lockstep {ours:.2f}, GROMACS {theirs:.2f}, ratio {ours / theirs:.2f}")
