"""Profiles OpenCL kernels through the oclude command: $OCLUDE, or else the one on the PATH."""

from . import utils
from ._batch import batch
from ._card import dataset_card
from ._check import Check, check
from ._classic import (
    get_opencl_kernel_static_instcounts,
    profile_opencl_device,
    profile_opencl_kernel,
)
from ._compare import Comparison, compare
from ._dataset import read_dataset, write_parquet
from ._errors import Error, Timeout
from ._graphs import Graph, graphs
from ._profile import Profile, profile
from ._record import Recording, record
from ._report import report
from ._tune import Tuning, tune

__all__ = [
    "Check",
    "Comparison",
    "Error",
    "Graph",
    "Profile",
    "Recording",
    "Timeout",
    "Tuning",
    "batch",
    "check",
    "compare",
    "dataset_card",
    "get_opencl_kernel_static_instcounts",
    "graphs",
    "profile",
    "profile_opencl_device",
    "profile_opencl_kernel",
    "read_dataset",
    "record",
    "report",
    "tune",
    "utils",
    "write_parquet",
]
