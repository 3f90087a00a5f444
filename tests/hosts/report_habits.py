"""A host with one habit, good or bad. It prints what it measured itself, as JSON.

report_habits.py HABIT
"""

import json
import os
import sys
import time

os.environ["PYOPENCL_NO_CACHE"] = "1"

import numpy as np
import pyopencl as cl

SOURCE = """
// </script><script>window.injected = 1</script>
__kernel void heavy(__global float *x) {
    float sum = x[get_global_id(0)];
    for (int i = 0; i < 2000; i++)
        sum = sum * 0.999f + 1;
    x[get_global_id(0)] = sum;
}
__kernel void light(__global float *x) { x[get_global_id(0) * 8] += 1; }
"""

platform = next(p for p in cl.get_platforms() if p.get_devices(cl.device_type.CPU))
context = cl.Context(platform.get_devices(cl.device_type.CPU)[:1])
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
program = cl.Program(context, SOURCE).build()
kernels = {name: cl.Kernel(program, name) for name in ("heavy", "light")}
data = np.arange(16384, dtype=np.float32)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, data.nbytes)
events = {"heavy": [], "light": [], "write": [], "read": []}


def launch(name, on=queue, items=None):
    items = items or {"heavy": 8192, "light": 64}[name]
    events[name].append(kernels[name](on, (items,), (64,), buffer))


def write(array=data, to=buffer):
    events["write"].append(cl.enqueue_copy(queue, to, array))


def read():
    events["read"].append(cl.enqueue_copy(queue, data, buffer))


def good():
    for _ in range(3):
        for name in ("heavy", "heavy", *["light"] * 20):
            launch(name)
        read()
        np.add(data, 1, out=data)
        write()
    launch("light", items=128)


def pause():
    launch("light")
    queue.finish()
    time.sleep(0.5)


def rebuilds():
    for _ in range(3):
        cl.Program(context, SOURCE).build()


def round_trip():
    for _ in range(200):
        launch("light")
        read()
        write()


def blocking():
    for _ in range(200):
        launch("light")
        queue.finish()


def transfers():
    large = np.ones(1 << 24, dtype=np.float32)
    write(large, cl.Buffer(context, cl.mem_flags.READ_WRITE, large.nbytes))


def overlap():
    bits = cl.command_queue_properties
    loose = cl.CommandQueue(
        context, properties=bits.PROFILING_ENABLE | bits.OUT_OF_ORDER_EXEC_MODE_ENABLE
    )
    for _ in range(20):
        launch("heavy", on=loose, items=64)
    loose.finish()


write()
globals()[sys.argv[1]]()
launch("light")
queue.finish()
times = {name: [e.profile.end - e.profile.start for e in some] for name, some in events.items()}
print(json.dumps({name: [ns / 1e6 for ns in some] for name, some in times.items()}))
