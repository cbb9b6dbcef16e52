class Error(Exception):
    """What mps_cpu raises."""


class InvalidError(Error, ValueError):
    """Bad usage or a bad file: the tools' exit status 2."""


class UnsupportedError(Error, NotImplementedError):
    """Valid, but not implemented or beyond this machine: the tools' exit status 3."""


class ConversionWarning(UserWarning):
    """An array of one of NumPy's default types was converted to its input's type."""


class ShapeWarning(UserWarning):
    """An input has a shape that the model does not declare, and that a device would refuse."""
