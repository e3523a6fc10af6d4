#!/usr/bin/env python3
"""Times a case on MPI ranks, against as many separate runs that each have a rank's atoms."""

import argparse
import json
import math
import multiprocessing
import os
import shlex
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BARRIER_STEPS = 100


@dataclass
class Case:
    """A deck, with the copies along each axis left open."""

    deck: str
    copies: tuple[int, int, int]
    steps: int
    warm_up: int


CASES = {
    "lj-1m": Case(
        """units: lj
system:
  lattice: {type: fcc, density: 0.8442, cells: COPIES, species: Ar}
  velocities: {temperature: 1.44}
forces: [{type: lj, cutoff: 2.5, coefficients: {Ar: {epsilon: 1, sigma: 1}}}]
run: [{steps: STEPS, timestep: 0.005}]
""",
        (64, 64, 64),
        1000,
        200,
    ),
    "nep-unep-32k": Case(
        """units: metal
system: {file: FILES/timing/unep.xyz, replicate: COPIES, velocities: {temperature: 600}}
forces: [{type: nep, file: FILES/nep-unep/nep.txt.gz}]
run: [{steps: STEPS, timestep: 2 fs}]
""",
        (6, 6, 6),
        800,
        50,
    ),
    "water-648k": Case(
        """units: real
system:
  water: {model: spce, molecules: MOLECULES, density: 1 g/cm3}
  velocities: {temperature: 300}
forces: [{type: topology, cutoff: 9, electrostatics: {method: pme, tolerance: 5e-4}}]
run: [{steps: STEPS, timestep: 2 fs, thermostat: {type: langevin, temperature: 300, tau: 0.1 ps}}]
""",
        (60, 60, 60),
        100,
        10,
    ),
    "protein-1m": Case(
        """units: real
system: {file: FILES/dhfr-jac.ncrst, topology: FILES/dhfr-jac.prmtop.gz, replicate: COPIES}
forces: [{type: topology, cutoff: 9, electrostatics: {method: pme, tolerance: 5e-4}}]
constraints: h-bonds
run:
  - steps: STEPS
    timestep: 4 fs
    thermostat: {type: langevin, temperature: 300, tau: 1 ps}
    barostat: {type: c-rescale, pressure: 1 atm, tau: 5 ps, modulus: 2.2 GPa}
""",
        (4, 4, 3),
        300,
        10,
    ),
}


def share_of(copies: tuple[int, int, int], ranks: int) -> list[int]:
    """Halves the longest edge until there are so many parts."""
    share = list(copies)
    for _ in range((ranks - 1).bit_length()):
        even = [n for n in share if n % 2 == 0]
        axis = share.index(max(even or share))
        share[axis] = (share[axis] + 1) // 2
    return share


def summaries(options: argparse.Namespace, copies: list[int], starts: list[list[str]]) -> list[Any]:
    """Runs the case side by side after each of the `starts`. Only the resumed part is timed."""
    case = CASES[options.case]
    deck = case.deck.replace("COPIES", str(copies)).replace("FILES", str(options.files.resolve()))
    deck = deck.replace("MOLECULES", str(math.prod(copies)))
    deck = deck.replace("STEPS", str(case.warm_up + (options.steps or case.steps)))
    deck += "output: {thermo: false, trajectory: false}\nperformance: {tune: false}\n"
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(starts)) as pool:
        path = Path(folder) / "case.yaml"
        path.write_text(deck)

        def run(number: int, more: str) -> Any:
            line = [*starts[number], options.program, "run", str(path), "--json", "--threads", "1"]
            line += ["--backend", options.backend, "--output", f"{folder}/{number}", more]
            line += [f"--set={setting}" for setting in options.set]
            line += ["--profile"] * options.profile
            done = subprocess.run(line, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise SystemExit(done.stderr)
            return json.loads(done.stdout)

        numbers = range(len(starts))
        list(pool.map(run, numbers, [f"--stop-at={case.warm_up}"] * len(starts)))
        return list(pool.map(run, numbers, ["--resume"] * len(starts)))


def count_in_steps(rank: int, core: int, turns: int, reached: Any, seconds: Any) -> None:
    """Does equal work in each step: at first freely, and then waiting for all after each step."""
    os.sched_setaffinity(0, {core})
    for step in range(4 * BARRIER_STEPS):
        start = time.perf_counter()
        sum(range(turns))
        waits = step // BARRIER_STEPS % 2
        reached[rank] = step + 1
        while (waits or (step + 1) % BARRIER_STEPS == 0) and min(reached[:]) <= step:
            pass
        if (step + 1) % BARRIER_STEPS > 0:
            seconds[2 * rank + waits] += time.perf_counter() - start


def kept_by_a_barrier(cores: list[int]) -> float:
    """The share that ranks would keep on this host if they sent nothing and had no extra work."""
    turns = 400_000  # Some milliseconds, like the time between two messages.
    reached = multiprocessing.RawArray("i", len(cores))
    seconds = multiprocessing.RawArray("d", 2 * len(cores))
    ranks = [
        multiprocessing.Process(target=count_in_steps, args=(n, core, turns, reached, seconds))
        for n, core in enumerate(cores)
    ]
    for rank in ranks:
        rank.start()
    for rank in ranks:
        rank.join()
    free, waiting = (sum(1 / one for one in seconds[first::2]) for first in (0, 1))
    return float(waiting / free)


def report(options: argparse.Namespace, ranks: int) -> None:
    copies = CASES[options.case].copies
    cores = sorted(os.sched_getaffinity(0))
    pinned = [["taskset", "-c", str(cores[n % len(cores)])] for n in range(ranks)]
    separate = summaries(options, share_of(copies, ranks), pinned)
    most = sum(one["atom_steps_per_second"] for one in separate)
    launch = [*shlex.split(options.launcher), "-n", str(ranks)]
    (split,) = summaries(options, list(copies), [launch])

    speed = split["atom_steps_per_second"]
    held, sent, waiting = (
        sum(rank[key] for rank in split.get("by_rank", []))
        for key in ("atoms_and_copies", "bytes_sent", "waiting_seconds")
    )
    each = 1 / ranks / (split["step"] - split["first_step"])
    print(
        f"{ranks} ranks: {speed / 1e6:.2f} million atom-steps/s, which is {speed / most:.0%} of the"
        f" {most / 1e6:.2f} of separate runs. Hash {split['state_hash']}\n"
        f"  A rank holds {max(held / split['atoms'], 1):.2f} times its own atoms. In a step of"
        f" {split['atoms'] / speed * 1e3:.2f} ms, it sends {sent * each / 1e3:.0f} kB and waits"
        f" {waiting * each * 1e3:.2f} ms"
    )
    if ranks <= len(cores):
        print(f"  Equal work with one barrier a step keeps {kept_by_a_barrier(cores[:ranks]):.0%}")
    if peaks := [rank["peak_memory_bytes"] / 1e6 for rank in split.get("by_rank", [])]:
        print(
            f"  The first rank peaks at {peaks[0]:.0f} MB, and the others at {max(peaks[1:]):.0f}"
        )
    alone = {one["kernel"]: one["microseconds_per_step"] for one in separate[0].get("profile", [])}
    for one in split.get("profile", []):
        name, time = one["kernel"], one["microseconds_per_step"]
        print(f"  {name:24} {time:8.0f} µs, and {alone.get(name, 0):8.0f} in a separate run")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("ranks", type=int, nargs="+")
    parser.add_argument("--files", type=Path, default=Path(), help="as for `lockstep bench`")
    parser.add_argument("--steps", type=int, help="to time")
    parser.add_argument("--set", action="append", default=[], help="as for `lockstep run`")
    parser.add_argument("--profile", action="store_true", help="show the first rank's kernels")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--launcher", default="mpirun --bind-to core")
    parser.add_argument("--program", default=str(ROOT / "build/bin/lockstep"))
    options = parser.parse_args()
    for ranks in options.ranks:
        report(options, ranks)


if __name__ == "__main__":
    main()
