#!/usr/bin/env python3
"""Runs the Lennard-Jones melt on several numbers of MPI ranks, and says what they send."""

import argparse
import json
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]


def summary_on(ranks: int, options: argparse.Namespace) -> Any:
    settings = {
        "system.lattice.cells": [options.cells] * 3,
        "run.0.steps": options.steps,
        "output": "{thermo: false, trajectory: false}",
        "performance.tune": "false",
    }
    with tempfile.TemporaryDirectory() as folder:
        line = [*shlex.split(options.launcher), "-n", str(ranks), options.program, "run"]
        line += [str(ROOT / "inputs/lj-melt.yaml"), "--json", "--output", folder]
        line += ["--backend", options.backend, "--threads", "1"]
        line += [f"--set={key}={value}" for key, value in settings.items()]
        return json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranks", type=int, nargs="+", help="efficiency is against the first")
    parser.add_argument("--cells", type=int, default=64, help="along each edge; 64 is lj-1m")
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--launcher", default="mpirun")
    parser.add_argument("--program", default=str(ROOT / "build/bin/lockstep"))
    options = parser.parse_args()

    summaries = [summary_on(ranks, options) for ranks in options.ranks]
    first = summaries[0]["atom_steps_per_second"] / options.ranks[0]
    print("ranks  M atom-steps/s  efficiency  held/owned  kB per step  ms waiting  hash")
    for ranks, summary in zip(options.ranks, summaries, strict=True):
        speed = summary["atom_steps_per_second"]
        held, sent, waiting = (
            sum(rank[key] for rank in summary.get("by_rank", []))
            for key in ("atoms_and_copies", "bytes_sent", "waiting_seconds")
        )
        each = 1 / ranks / options.steps
        print(
            f"{ranks:5} {speed / 1e6:15.1f} {speed / ranks / first:11.0%}"
            f" {max(held / summary['atoms'], 1):11.2f} {sent * each / 1e3:12.0f}"
            f" {waiting * each * 1e3:11.3f}  {summary['state_hash']}"
        )


if __name__ == "__main__":
    main()
