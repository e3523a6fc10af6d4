"""Molecular dynamics with the same bits on CUDA, OpenCL and the CPU."""

from lockstep import _engine
from lockstep.errors import Error, InputError, InstabilityError, LockstepWarning, ResourceError
from lockstep.run import Run, open
from lockstep.simulation import Simulation
from lockstep.trajectory import Frame

__version__ = _engine.version()
__all__ = [
    "Error",
    "Frame",
    "InputError",
    "InstabilityError",
    "LockstepWarning",
    "ResourceError",
    "Run",
    "Simulation",
    "open",
]
