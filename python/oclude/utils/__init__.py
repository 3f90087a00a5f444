"""The names that callers of the original import from `oclude.utils`."""

from .._classic import profile_opencl_device
from . import constants

__all__ = ["constants", "profile_opencl_device"]
