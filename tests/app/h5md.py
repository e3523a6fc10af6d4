"""Writes H5MD files as other programs do, and reads ours with h5py alone."""

import h5py
import numpy as np


def write(path, position, edges=None, *, times=None, steps=None, group="all", units=None, **more):
    """`position` has frames. Of the other elements, a list varies and an array does not."""
    steps = np.arange(len(position)) * 10 if steps is None else steps
    with h5py.File(path, "a") as file:
        file.require_group("h5md").attrs["version"] = [1, 1]
        particles = file.create_group(f"particles/{group}")
        box = particles.create_group("box")
        box.attrs["dimension"] = dimension = np.shape(position)[2]
        box.attrs["boundary"] = ["none" if edges is None else "periodic"] * dimension
        for name, value in {"position": list(position), "box/edges": edges, **more}.items():
            if isinstance(value, list):
                particles.create_dataset(f"{name}/value", data=value, compression="gzip")
                particles[f"{name}/step"] = steps
                particles[f"{name}/time"] = np.asarray(steps) / 10 if times is None else times
            elif value is not None:
                particles[name] = value
        for name, unit in (units or {}).items():
            particles[name].attrs["unit"] = unit


class Run:
    def __init__(self, folder):
        self.folder = folder
        with h5py.File(folder / "trajectory.h5") as file:
            particles = file["particles/trajectory"]
            for name in ("position", "image", "velocity", "force", "energy", "stress"):
                if name in particles:
                    setattr(self, name, particles[f"{name}/value"][:].astype(float))
            self.time = particles["position/time"][:]
            self.edges = particles["box/edges/value"][0]
            self.mass = particles["mass"][:]
            self.names = file["parameters/lockstep/species"][:].astype(str)[particles["species"][:]]
        self.unwrapped = self.position + self.image @ self.edges
