"""What a run has written."""

import csv
import io
import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lockstep._values import PathLike
from lockstep.errors import InputError
from lockstep.trajectory import Frame, Trajectory


def _cells(text: str) -> list[list[str]]:
    """The rows that are not blank, also of a table that a spreadsheet has saved again."""
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]


class Run:
    """A run's folder. Each part is read when it is first used. Its items are its frames."""

    def __init__(self, path: PathLike) -> None:
        path = Path(path).absolute()
        if not path.exists():
            raise InputError(f"there is no '{path}'")
        self.folder = path if path.is_dir() else path.parent
        self._trajectory = path if path.is_file() else path / "trajectory.h5"
        if (path / "sweep.yaml").exists():
            raise InputError(f"'{path}' is a sweep. Open one of its runs, as '{path / '0000'}'")
        if not self._trajectory.exists() and not (path / "deck.yaml").exists():
            raise InputError(f"'{path}' is not the folder of a run")

    def _present(self, path: Path) -> Path:
        if not path.exists():
            raise InputError(f"the run has no '{path}'")
        return path

    @cached_property
    def frames(self) -> Trajectory:
        return Trajectory(self._present(self._trajectory))

    @cached_property
    def thermo(self) -> dict[str, NDArray[Any]]:
        """The columns of thermo.csv."""
        path = self._present(self.folder / "thermo.csv")
        try:
            text = path.read_text(encoding="utf-8-sig")
            names, *rows = _cells(text) or [[]]
            names = [name.lower() for name in names]
            if rows and not text.endswith("\n") and len(rows[-1]) < len(names):
                rows.pop()  # A kill cut it short.
            if "step" not in names:
                raise ValueError("its first line must name the columns, with 'step' among them")
            if any(len(row) != len(names) for row in rows):
                raise ValueError(f"each row must have {len(names)} cells, as the first line has")
            kinds = {"step": np.int64, "stage": np.str_}
            return {
                name: np.array([row[column] for row in rows], dtype=kinds.get(name, np.float64))
                for column, name in enumerate(names)
                if name
            }
        except (ValueError, csv.Error) as error:
            raise InputError(f"cannot read '{path}': {error}") from error

    @cached_property
    def summary(self) -> dict[str, Any]:
        """summary.json, which is there once the run has ended or stopped."""
        return dict(json.loads(self._present(self.folder / "summary.json").read_bytes()))

    def universe(self) -> Any:
        """An MDAnalysis Universe, with names, masses, charges, residues and bonds."""
        from lockstep._mdanalysis import universe_of

        return universe_of(self.frames)

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: int) -> Frame:
        return self.frames[index]

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.frames)

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *error: object) -> None:
        """No file is open between reads, so there is none to close."""


def open(path: PathLike) -> Run:
    """A run, by its folder or its trajectory."""
    return Run(path)
