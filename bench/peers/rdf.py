#!/usr/bin/env python3
"""Times `lockstep analyze rdf` beside MDAnalysis on a run's last frames, and compares g(r)."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import MDAnalysis
import numpy as np
from MDAnalysis.analysis.rdf import InterRDF
from programs import HERE

BINS = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a run in lj units, such as lj-melt.out")
    parser.add_argument("--frames", type=int, default=3)
    parser.add_argument("--r-max", type=float, default=5)
    parser.add_argument("--lockstep", default=HERE.parents[1] / "build/bin/lockstep")
    options = parser.parse_args()
    path = options.folder / "trajectory.h5"

    with h5py.File(path) as file:
        universe = MDAnalysis.Universe.empty(len(file["particles/trajectory/mass"]))
    started = time.perf_counter()
    universe.load_new(str(path), format="H5MD", convert_units=False)
    atoms = universe.atoms
    rdf = InterRDF(atoms, atoms, nbins=BINS, range=(0, options.r_max), exclusion_block=(1, 1))
    expected = rdf.run(start=-options.frames).results.rdf
    peer_seconds = time.perf_counter() - started
    print(f"MDAnalysis {MDAnalysis.__version__}: {peer_seconds:.2f} s for {len(atoms)} atoms")

    for threads in (["--threads", "1"], []):
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder) / "rdf.csv"
            command = [options.lockstep, "analyze", "rdf", path, f"--frames=-{options.frames}:"]
            command += [f"--r-max={options.r_max}", f"--bins={BINS}", "-o", table, *threads]
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds = time.perf_counter() - started
            found = np.genfromtxt(table, delimiter=",", names=True)["g"]
        print(
            f"Lockstep, {'one thread' if threads else 'all threads'}: {seconds:.2f} s, "
            f"{peer_seconds / seconds:.0f} times as fast; "
            f"g differs by {np.abs(found - expected).max():.1e}"
        )


if __name__ == "__main__":
    main()
