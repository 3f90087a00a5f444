"""An independent host: launches a kernel on the arguments that `oclude --save` wrote.

    replay.py RESULT.json SAVED PROGRAM OUTPUTS.npz [BUILD OPTION...]

PROGRAM is source, or bitcode if it ends in .bc. Run it under `oclgrind` to use the simulator.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pyopencl as cl

warnings.simplefilter("ignore")


def region(arg):
    return (*arg["size"], 1, 1)[:3]


def make_image(context, arg, data):
    order, channel = (name.removeprefix("CL_") for name in arg["format"].split(","))
    image_format = cl.ImageFormat(
        getattr(cl.channel_order, order), getattr(cl.channel_type, channel)
    )
    behind = cl.Buffer(context, 0, data.nbytes) if "buffer" in arg["type"] else None
    shape = tuple(arg["size"])
    image = cl.Image(
        context, 0, image_format, shape, is_array="array" in arg["type"], buffer=behind
    )
    # enqueue_copy refuses images that are not 2-D or 3-D.
    cl._cl._enqueue_write_image(cl.CommandQueue(context), image, (0, 0, 0), region(arg), data)
    return image


def make_sampler(context, names):
    normalised, addressing, filtering = names.split("|")
    return cl.Sampler(
        context,
        normalised.endswith("TRUE"),
        getattr(cl.addressing_mode, addressing.removeprefix("CLK_ADDRESS_")),
        getattr(cl.filter_mode, filtering.removeprefix("CLK_FILTER_")),
    )


def raw_bytes(path):
    """With padding too, which NumPy does not copy."""
    size = np.load(path).nbytes
    return np.frombuffer(path.read_bytes()[-size:], np.uint8).copy()


def make_argument(context, arg, saved):
    if arg["space"] == "local":
        return cl.LocalMemory(arg["bytes"])
    if "alias" in arg or arg.get("contents") == "NULL":
        return None
    if "bytes" not in arg:
        return make_sampler(context, arg["value"])
    data = raw_bytes(saved / "in" / f"{arg['name']}.npy")
    if "format" in arg:
        return make_image(context, arg, data)
    if "value" in arg:
        return data.tobytes()
    return cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=data)


def make_arguments(context, args, saved):
    made = [make_argument(context, arg, saved) for arg in args]
    places = {arg["name"]: index for index, arg in enumerate(args)}
    for index, arg in enumerate(args):
        if "alias" in arg:
            owner = places[arg["alias"]["of"]]
            start = arg["alias"]["first"] * args[owner]["bytes"] // args[owner]["elements"]
            made[index] = made[owner].get_sub_region(start, arg["bytes"]) if start else made[owner]
    return made


def read_back(queue, arg, memory):
    data = np.zeros(arg["bytes"], np.uint8)
    if "format" in arg:
        cl._cl._enqueue_read_image(queue, memory, (0, 0, 0), region(arg), data)
    else:
        cl.enqueue_copy(queue, data, memory)
    return data


def main():
    result = json.loads(Path(sys.argv[1]).read_text())
    saved, path = Path(sys.argv[2]), Path(sys.argv[3])
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    device = next((d for d in devices if d.name == result["device"]["name"]), devices[0])
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    if path.suffix == ".bc":
        program = cl.Program(context, [device], [path.read_bytes()]).build()
    else:
        source = path.read_text(errors="replace")
        program = cl.Program(context, source).build(sys.argv[5:], cache_dir=False)

    arguments = make_arguments(context, result["args"], saved)
    kernel = cl.Kernel(program, result["kernel"])
    kernel.set_args(*arguments)
    launch = result["launch"]
    start = time.perf_counter()
    sizes = launch["global"], launch["local"], launch.get("offset")
    cl.enqueue_nd_range_kernel(queue, kernel, *sizes).wait()
    elapsed_ms = 1000 * (time.perf_counter() - start)
    outputs = {
        f"arg_{arg['name']}": read_back(queue, arg, memory)
        for arg, memory in zip(result["args"], arguments, strict=True)
        if isinstance(memory, cl.MemoryObject)
    }
    np.savez(sys.argv[4], **outputs)
    print(f"the launch took {elapsed_ms:.3f} ms")


if __name__ == "__main__":
    main()
