"""Real programs from Debian 12 that run OpenCL kernels, and how to call them."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from kernel_list import OCLUDE

PYTHON = "/usr/bin/python3"

ARRAYS = """
import numpy as np, pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
numbers = array.to_device(queue, np.random.default_rng(1).random(100_000, np.float32))
print(array.sum(numbers).get(), array.cumsum(numbers).get()[::10_000])
"""
ALGORITHMS = """
import numpy as np, pyopencl as cl, pyopencl.array as array, pyopencl.clmath as clmath
from pyopencl.algorithm import RadixSort, copy_if
from pyopencl.clrandom import PhiloxGenerator
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
numbers = PhiloxGenerator(context, seed=1).uniform(queue, 20_000, np.float32)
keys = (numbers * 1000).astype(np.int32)
(ordered,), _ = RadixSort(context, "int *a", "a[i]", ["a"])(keys, key_bits=10)
kept, count, _ = copy_if(keys, "ary[i] > 500")
print(ordered.get()[::2000], count.get(), array.dot(clmath.sin(numbers[64:]), numbers[64:]).get())
"""
PICTURE = """
import zlib, cv2, numpy as np
picture = cv2.UMat(np.random.default_rng(1).integers(0, 256, (240, 320, 3), np.uint8))
def show(*results):
    print(cv2.ocl.useOpenCL(), *(zlib.crc32(result.get().tobytes()) for result in results))
"""
FILTERS = """
grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
show(cv2.GaussianBlur(grey, (7, 7), 1.5), cv2.Sobel(grey, cv2.CV_32F, 1, 0),
     cv2.medianBlur(grey, 5))
"""
MORE_FILTERS = """
grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
show(cv2.resize(picture, (500, 300)), cv2.erode(grey, np.ones((5, 5), np.uint8)),
     cv2.equalizeHist(grey), cv2.integral(grey), cv2.pyrDown(picture), cv2.transpose(grey),
     cv2.bilateralFilter(grey, 5, 30, 3), cv2.cornerHarris(grey, 2, 3, 0.04),
     cv2.warpAffine(picture, cv2.getRotationMatrix2D((160, 120), 20, 1), (320, 240)))
"""
# Not out_of_order, which hangs on NVIDIA even without the recorder.
SCENES = "plain arguments kinds_of_memory images link user_event threads"
OPENCV = {"OPENCV_OPENCL_DEVICE": ":CPU:"}
UFO = "dummy-data width=256 height=256 number=2 init=1 ! blur ! write filename=out.raw"


@dataclass
class Program:
    name: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    # Lines of its output that hold times, and a file that it writes.
    varying: str = r"(?!)"
    output_file: str | None = None
    # A recorded run comes first, so that the program finds its binaries.
    is_primed: bool = False

    def steady_part(self, output: str) -> list[str]:
        return [line for line in output.splitlines() if not re.search(self.varying, line)]


def ffmpeg(filters: str, size: str = "320x240", frames: int = 5) -> list[str]:
    return [
        *["ffmpeg", "-v", "error", "-nostdin", "-init_hw_device", "opencl=device:0.0"],
        *["-filter_hw_device", "device", "-f", "lavfi", "-i", f"testsrc=size={size}"],
        *["-vf", f"format=yuv420p,hwupload,{filters},hwdownload,format=yuv420p"],
        *["-frames:v", str(frames), "-f", "framemd5", "-"],
    ]


def programs(other_python: str | None) -> list[Program]:
    """`other_python` has pyopencl's wheel from PyPI."""
    with_binaries = OPENCV | {"OPENCV_OPENCL_CACHE_ENABLE": "1", "OPENCV_OPENCL_CACHE_DIR": "."}
    if not other_python:
        print("pyopencl's wheel is left out; name its Python with --python", file=sys.stderr)
    return [
        Program("pyopencl", [PYTHON, "-c", ARRAYS]),
        *([Program("pyopencl-wheel", [other_python, "-c", ARRAYS])] if other_python else []),
        Program("pyopencl-algorithms", [PYTHON, "-c", ALGORITHMS]),
        Program("ffmpeg", ffmpeg("unsharp_opencl")),
        Program(
            "ffmpeg-more",
            ffmpeg(
                "avgblur_opencl=3,sobel_opencl,erosion_opencl,transpose_opencl,nlmeans_opencl=r=3"
            ),
        ),
        Program("opencv", [PYTHON, "-c", PICTURE + FILTERS], OPENCV),
        Program(
            "opencv-binaries", [PYTHON, "-c", PICTURE + FILTERS], with_binaries, is_primed=True
        ),
        Program("opencv-more", [PYTHON, "-c", PICTURE + MORE_FILTERS], OPENCV),
        Program("clfft", ["clFFT-client", "-c", "-x", "1024", "-p", "1"], varying="ms|[Gg]flops"),
        Program("clblast", ["clblast_test_xaxpy"]),
        Program("clblast-dot", ["clblast_test_xdot"]),
        Program(
            "ufo",
            ["ufo-launch", "-q", *UFO.split()],
            {"UFO_DEVICE_TYPE": "cpu"},
            varying="^Finished in",
            output_file="out.raw",
        ),
    ]


def gpu_programs(other_python: str | None) -> list[Program]:
    """Those that need no packages: the tests' C host, and pyopencl's wheel."""
    host = str(Path(OCLUDE).parent / "tests/hosts/scenes")
    chosen = [Program(f"c-{scene}", [host, scene], {"HOST_GPU": "1"}) for scene in SCENES.split()]
    if other_python:
        command = [other_python, "-c", ARRAYS]
        chosen.append(Program("pyopencl-wheel", command, {"PYOPENCL_CTX": "nvidia"}))
    return chosen
