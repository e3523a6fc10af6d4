#!/usr/bin/env python3
"""Times Lockstep beside whichever of GROMACS, LAMMPS and OpenMM are on PATH."""

import argparse
import json
import math
import os
import shutil
import statistics
import sys

from cases import CASES, Case
from programs import HERE, Hardware, Peer, RunError, installed_peers, output_of

LEAST_SECONDS = 1.0
REPEATS = 3
MELTED_TEMPERATURE = 0.70
TEMPERATURE_TOLERANCE = 0.08


def lockstep_rate(program: str, backend: str, case: Case, hardware: Hardware) -> float:
    command = [program, "bench", case.name, "--backend", backend, "--json"]
    command += ["--threads", str(hardware.threads)]
    return float(json.loads(output_of(command, hardware))["results"][0]["atom_steps_per_second"])


def peer_rate(peer: Peer, case: Case, hardware: Hardware) -> tuple[float, float]:
    """The median of atom-steps per second, and the final temperature."""
    steps = 100
    while (first := peer(case, hardware, steps)).seconds < LEAST_SECONDS:
        steps = 100 * math.ceil(steps / 100 * 1.5 * LEAST_SECONDS / max(first.seconds, 1e-3))
    if abs(first.temperature - MELTED_TEMPERATURE) > TEMPERATURE_TOLERANCE:
        raise RunError(f"its temperature is {first.temperature:.3f}, so this is another system")
    others = [peer(case, hardware, steps).seconds for _ in range(REPEATS - 1)]
    return case.atoms * steps / statistics.median([first.seconds, *others]), first.temperature


def compare(case: Case, hardware: Hardware, lockstep: str, peers: dict[str, Peer]) -> bool:
    """Prints a row for each program, and returns whether all of them ran."""
    failures: dict[str, RunError] = {}
    ours: list[float] = []
    for backend in ["cuda", "opencl"] if hardware.gpu else ["cpu"]:
        name = f"Lockstep {backend}"
        try:
            ours.append(lockstep_rate(lockstep, backend, case, hardware))
            print(f"{case.name:12} {name:16} {ours[-1] / 1e6:14.2f}", flush=True)
        except RunError as error:
            failures[name] = error
    for name, peer in peers.items():
        try:
            rate, temperature = peer_rate(peer, case, hardware)
            row = f"{case.name:12} {name:16} {rate / 1e6:14.2f} {temperature:12.3f}"
            print(f"{row} {ours[0] / rate:16.2f}" if ours else row, flush=True)
        except RunError as error:
            failures[name] = error
    for name, failure in failures.items():
        print(f"{case.name}, {name}: {failure}", file=sys.stderr)
    return not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["lj-32k"], help=", ".join(CASES))
    parser.add_argument("--gpu", action="store_true", help="run every program on the GPU")
    parser.add_argument("--threads", type=int, default=os.cpu_count() or 1, help="CPU threads")
    parser.add_argument("--lockstep", help="the program (default: this tree's build, then PATH)")
    options = parser.parse_args()
    for name in options.cases:
        if name not in CASES:
            parser.error(f"unknown case '{name}'. The cases are {', '.join(CASES)}")
    if options.threads < 1:
        parser.error("--threads must be at least 1")
    built = HERE.parents[1] / "build" / "bin" / "lockstep"
    lockstep = shutil.which(options.lockstep or (str(built) if built.exists() else "lockstep"))
    if lockstep is None:
        parser.error("lockstep was not found. Build it, or name it with --lockstep")

    hardware = Hardware(options.gpu, options.threads)
    peers = installed_peers(hardware)
    if not peers:
        print("No peer was found on PATH.", file=sys.stderr)
    print(f"{'case':12} {'program':16} M atom-steps/s  temperature  Lockstep / peer")
    ran = [compare(CASES[name], hardware, lockstep, peers) for name in options.cases]
    return 0 if all(ran) else 1


if __name__ == "__main__":
    sys.exit(main())
