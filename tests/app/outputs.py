"""Reads a run's folder with plain h5py, to compare it with that of another run."""

import json

import h5py
import numpy as np


def series_of(path):
    """Every dataset that grows, cut to the frames that are finished."""
    with h5py.File(path) as file:
        atoms = file["particles/trajectory"]
        count = len(atoms["position/value"])
        names = ["position/step", "position/time", "box/edges/value"]
        fields = ("position", "image", "velocity", "force", "energy", "stress", "box/corner")
        names += [f"{field}/value" for field in fields if field in atoms]
        return {name: atoms[name][:count] for name in names}


class Output:
    def __init__(self, folder):
        self.summary = json.loads((folder / "summary.json").read_text())
        self.thermo = (folder / "thermo.csv").read_bytes()
        self.series = series_of(folder / "trajectory.h5")
        self.xdmf = (folder / "trajectory.xdmf").read_text()

    def frames_begun_by(self, path):
        """Their number. They must be the first of ours."""
        series = series_of(path)
        count = len(series["position/step"])
        assert series.keys() == self.series.keys()
        for name, values in series.items():
            assert np.array_equal(values, self.series[name][:count]), name
        return count

    def assert_same_as(self, folder):
        other = Output(folder)
        for key in ("status", "step", "time", "state_hash"):
            assert other.summary[key] == self.summary[key]
        assert other.thermo == self.thermo
        assert self.frames_begun_by(folder / "trajectory.h5") == len(self.series["position/step"])
        assert other.xdmf == self.xdmf
        assert not list(folder.glob("*.partial")) and not (folder / ".lock").exists()


def checkpoint_step(folder):
    with h5py.File(folder / "checkpoint.h5") as file:
        return int(file["step"][()])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def results_in(folder):
    """The files that are the same however a run or a sweep was carried out."""
    names = ("sweep.csv", "thermo.csv", "trajectory.h5", "exchange.csv")
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.name in names}
