"""Python's values as a deck has them, and the constants between its units."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lockstep.errors import InputError

Array = NDArray[np.float64]
PathLike = str | os.PathLike[str]
Deck = Mapping[str, Any]

EV_PER_KCAL_MOL = 4184 / 6.02214076e23 / 1.602176634e-19
_MOST_VALUES = 2_000_000


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range) and not value[_MOST_VALUES:]:
        return list(value)
    raise InputError(f"a deck cannot hold {value!r}")


def as_yaml(value: Any, name_calculator: Callable[[Any], str] | None = None) -> str:
    """JSON is YAML too."""

    def plain(item: Any) -> Any:
        calculates = hasattr(item, "get_forces") and not hasattr(item, "calc")
        calculates = calculates and not isinstance(item, type)
        return name_calculator(item) if calculates and name_calculator else _plain(item)

    try:
        return json.dumps(value, default=plain, ensure_ascii=False, check_circular=False)
    except RecursionError:
        raise InputError("a deck is at most 32 levels deep, and cannot hold itself") from None
    except TypeError as error:
        raise InputError(f"a deck cannot hold this: {error}") from None
