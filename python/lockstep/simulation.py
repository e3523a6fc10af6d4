"""A deck on a device."""

from __future__ import annotations

import atexit
import operator
import os
import threading
import warnings
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lockstep import _engine
from lockstep._calculators import Models
from lockstep._openmm import OpenMMFiles
from lockstep._values import Array, Deck, PathLike, as_yaml
from lockstep.errors import InputError, LockstepWarning

_simulations: weakref.WeakSet[Simulation] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """A daemon thread must be out of the engine before the interpreter ends."""
    for simulation in list(_simulations):
        simulation.close()


def _small_integer(value: int, name: str) -> int:
    """The engine checks the range, but takes only 32 bits."""
    if abs(operator.index(value)) >= 2**31:
        raise InputError(f"{name} is out of range")
    return operator.index(value)


class _Vectors:
    """Reading gives a new array with three columns, so assign it back to change anything."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, simulation: Simulation, owner: type | None = None) -> Array:
        if simulation is None:
            return self
        with simulation._turn() as engine:
            return np.frombuffer(getattr(engine, self._name)).reshape(-1, 3)

    def __set__(self, simulation: Simulation, values: ArrayLike) -> None:
        array = np.asarray(values, dtype=np.float64)
        if self._name == "box" and array.shape == (3,):
            array = np.diag(array)
        if array.ndim != 2 or array.shape[1] != 3:
            raise InputError(f"{self._name} must have three columns, not the shape {array.shape}")
        with simulation._turn() as engine:
            setattr(engine, self._name, array.tobytes())


class Simulation:
    """Runs a deck, which is a path or a dict, with the bits of `lockstep run`.

    The arguments are that command's options. `overrides` maps paths to values, as `--set` does.
    Files are written only if there is an `output` folder. Numbers are in the deck's units.
    In a dict, `system.topology` can be OpenMM's System, and `system.file` its State or positions.
    """

    positions = _Vectors("Of each atom, not wrapped into the box.")
    velocities = _Vectors("Of each atom, at the present step.")
    forces = _Vectors("On each atom. Those that are set hold for the next step only.")
    box = _Vectors("The vectors a, b and c. Atoms keep their fractional coordinates.")

    def __init__(
        self,
        deck: PathLike | Deck,
        backend: str = "auto",
        *,
        device: int | None = None,
        threads: int | None = None,
        overrides: Mapping[str, Any] | None = None,
        output: PathLike | None = None,
        resume: bool = False,
        overwrite: bool = False,
    ) -> None:
        self._folder: str | None = os.path.realpath(output) if output else None
        # A notebook's cell that is run again still holds its earlier simulation.
        for earlier in list(_simulations) if output and (resume or overwrite) else ():
            if earlier._folder == self._folder and not earlier._busy:
                earlier.close()
        self._lock = threading.RLock()
        self._busy: bool = False
        self._stop: list[bool] = []
        self._warnings: list[str] = []
        self._models = Models()
        name = self._models.name
        self._files = OpenMMFiles(output)
        if isinstance(deck, Mapping):
            deck = self._files.deck_with_paths(deck)
        with self._models.reporting():
            self._engine: _engine.Simulation | None = _engine.Simulation(
                as_yaml(deck, name).encode() if isinstance(deck, Mapping) else os.fsencode(deck),
                isinstance(deck, Mapping),
                backend,
                None if device is None else _small_integer(device, "device"),
                _small_integer(threads or 0, "threads"),
                [f"{path}={as_yaml(value, name)}" for path, value in (overrides or {}).items()],
                os.fsencode(output or ""),
                resume,
                overwrite,
                self._warnings,
                self._models.by_name,
            )
        _simulations.add(self)
        self._warn(depth=3)

    def _warn(self, depth: int) -> None:
        while self._warnings:
            warnings.warn(self._warnings.pop(0), LockstepWarning, stacklevel=depth)

    @contextmanager
    def _turn(self) -> Iterator[_engine.Simulation]:
        """Other threads wait for it. A signal's handler cannot, as it runs within a call."""
        with self._lock:
            if self._engine is None:
                raise InputError("the simulation is closed")
            if self._busy:
                raise RuntimeError("the simulation is in the middle of another call")
            try:
                self._busy = True
                with self._models.reporting():
                    yield self._engine
            finally:
                self._busy = False
                self._warn(depth=5)

    def step(self, n: int = 1) -> None:
        """Goes on through the stages, and past the deck's end in the last one.

        Other threads run meanwhile. After Ctrl-C or an InstabilityError, it is at a whole step.
        """
        if not (0 <= n < 2**63 and n == int(n)):
            raise InputError(f"the number of steps must be a whole one from 0 up, not {n}")
        with self._turn() as engine:
            engine.step(int(n), self._stop)

    def run(self) -> None:
        """Likewise, up to the deck's end."""
        with self._turn() as engine:
            engine.run(self._stop)

    def thermo(self) -> dict[str, float]:
        """A row of thermo.csv, with the pressure tensor, `virial`, `tail` and `density`."""
        with self._turn() as engine:
            return {**engine.thermo(), "step": engine.current_step()}

    def save(self) -> None:
        """Writes the checkpoint and the summary, if there is an `output` folder."""
        with self._turn() as engine:
            engine.save()

    def close(self) -> None:
        """Stops any other thread's steps, saves, and frees the device and the folder."""
        self._stop.append(True)
        with self._lock:
            if self._engine is not None:
                try:
                    self.save()
                finally:
                    engine, self._engine = self._engine, None
                    if not self._busy:
                        engine.close()
                    self._files.close()

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def state_hash(self) -> str:
        """Of all that the next step depends on. It is the same on every device."""
        with self._turn() as engine:
            return engine.state_hash()

    @property
    def current_step(self) -> int:
        with self._turn() as engine:
            return engine.current_step()

    @property
    def time(self) -> float:
        with self._turn() as engine:
            return engine.time()

    @property
    def stage(self) -> str:
        """The name of the last one that has begun."""
        with self._turn() as engine:
            return engine.stage()

    @property
    def species(self) -> list[str]:
        """Of each atom."""
        with self._turn() as engine:
            return engine.species()

    @property
    def masses(self) -> Array:
        with self._turn() as engine:
            return np.array(engine.masses())

    @property
    def units(self) -> str:
        with self._turn() as engine:
            return engine.units()

    @property
    def backend(self) -> str:
        with self._turn() as engine:
            return engine.backend()

    @property
    def device(self) -> str:
        """Its name."""
        with self._turn() as engine:
            return engine.device()
