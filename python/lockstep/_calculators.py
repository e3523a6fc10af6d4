"""ASE's calculators as the external models of a deck."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from lockstep.errors import InstabilityError


class Model:
    """Answers the engine with one calculator. Arrays cross as the bytes of their doubles."""

    def __init__(self, calculator: Any) -> None:
        self.calculator = calculator
        self.failure: BaseException | None = None
        self._atoms: Any = None

    def __call__(
        self,
        numbers: list[int],
        positions: bytearray,
        box: bytearray,
        periodic: list[bool],
        wants_virial: bool,
    ) -> tuple[float, bytes, bytes] | str:
        """Returns the energy, the forces and the virial, or a message."""
        from ase import Atoms

        try:
            if self._atoms is None:
                self._atoms = Atoms(numbers=numbers, pbc=periodic)
            self._atoms.cell = np.frombuffer(box).reshape(3, 3)
            self._atoms.positions = np.frombuffer(positions).reshape(-1, 3)
            if self._atoms.calc is None:
                self._atoms.calc = self.calculator
            return self._results(wants_virial)
        except BaseException as error:  # The engine must save first, even after Ctrl-C.
            self.failure = error
            return repr(error)

    def _results(self, wants_virial: bool) -> tuple[float, bytes, bytes]:
        """The stress comes first, since a calculator then finds the rest along with it."""
        from ase.calculators.calculator import PropertyNotImplementedError

        atoms = self._atoms
        try:
            virial = -atoms.get_volume() * atoms.get_stress(voigt=False) if wants_virial else []
        except PropertyNotImplementedError:
            virial = []
        forces = np.asarray(atoms.get_forces(), dtype=np.float64)
        energy = atoms.get_potential_energy()
        # The forces are the slope of the free energy, where that differs.
        energy = getattr(self.calculator, "results", {}).get("free_energy", energy)
        return float(energy), forces.tobytes(), np.asarray(virial, dtype=np.float64).tobytes()


class Models:
    """The calculators of one deck, in which each stands as a name."""

    def __init__(self) -> None:
        self.by_name: dict[str, Model] = {}

    def name(self, calculator: Any) -> str:
        """That of its class, so that a run resumes only with the same kind of calculator."""
        name = type(calculator).__name__
        while name in self.by_name:
            name += "'"
        self.by_name[name] = Model(calculator)
        return name

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Makes a calculator's error the cause of the engine's. Ctrl-C stays what it is."""
        try:
            yield
        except InstabilityError as error:
            for model in self.by_name.values():
                failure, model.failure = model.failure, None
                if isinstance(failure, Exception):
                    raise error from failure
                if failure is not None:
                    raise failure from None
            raise
