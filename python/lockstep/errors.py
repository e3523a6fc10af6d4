"""The errors have the messages of the command line, and stand for its exit statuses."""


class Error(Exception):
    """Any of those below."""


class InputError(Error, ValueError):
    """A deck, a file or an argument is wrong."""


class InstabilityError(Error, RuntimeError):
    """A force or a speed left the range of the arithmetic."""


class ResourceError(Error, RuntimeError):
    """A device, memory or the disk failed."""


class LockstepWarning(UserWarning):
    """What the command line prints as a warning."""
