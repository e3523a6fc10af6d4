"""The Lennard-Jones melts that every program runs, and argon's units for those that need some."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

DENSITY = 0.8442
INITIAL_TEMPERATURE = 1.44
TIMESTEP = 0.005
WARMUP_STEPS = 200

SIGMA_NM = 0.3405
EPSILON_KJ_PER_MOL = 0.996
MASS_DALTON = 39.948
TAU_PS = SIGMA_NM * math.sqrt(MASS_DALTON / EPSILON_KJ_PER_MOL)
EPSILON_KELVIN = EPSILON_KJ_PER_MOL / 0.008314462618

LATTICE_CONSTANT_NM = SIGMA_NM * math.cbrt(4 / DENSITY)
FCC_BASIS = ((0.0, 0.0, 0.0), (0.5, 0.5, 0.0), (0.5, 0.0, 0.5), (0.0, 0.5, 0.5))


@dataclass(frozen=True)
class Case:
    name: str
    cells: int
    cutoff: float

    @property
    def atoms(self) -> int:
        return len(FCC_BASIS) * self.cells**3

    @property
    def edge_nm(self) -> float:
        return self.cells * LATTICE_CONSTANT_NM

    def positions_nm(self) -> Iterator[list[float]]:
        for cell in itertools.product(range(self.cells), repeat=3):
            for site in FCC_BASIS:
                yield [(c + s) * LATTICE_CONSTANT_NM for c, s in zip(cell, site, strict=True)]


CASES = {
    case.name: case
    for case in (
        Case("lj-4k", 10, 2.5),
        Case("lj-32k", 20, 2.5),
        Case("lj-1m", 64, 2.5),
        Case("lj-long-32k", 20, 4.5),
    )
}
