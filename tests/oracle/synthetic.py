"""Writes recordings whose times a test chooses, by docs/recording-format.md.

All times are microseconds from the start.
"""

import ctypes
import json
import struct
from pathlib import Path

XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
XXH3.restype, XXH3.argtypes = ctypes.c_uint64, (ctypes.c_char_p, ctypes.c_size_t)

PROCESS, QUEUE, BUILD, KERNEL, SETUP, COMMAND, COMPLETION, WAIT, CAPTURE, END = range(1, 11)
WORKS = ("launch", "write", "read", "copy", "fill", "map", "unmap", "migrate", "create")
CAPTURES = ("kept", "times only", "same shape", "not chosen", "many shapes", "over budget")
ENDS = {"timed": 0, "untimed": 1, "failed": 3}
WAITS = ("finish", "events", "recorder")
SOURCE, BINARY = 0, 1
HOST_START_NS, DEVICE_START_NS = 5 * 10**9, 77 * 10**9


def digest(data):
    return XXH3(data, len(data))


def host_ns(us):
    return HOST_START_NS + round(1000 * us)


def device_ns(us):
    return DEVICE_START_NS + round(1000 * us)


def texts(*words):
    return b"".join(word.encode() + b"\0" for word in words)


class Recording:
    """A context manager, which writes the folder when it ends."""

    def __init__(self, folder, program="host"):
        self.folder, self.name = Path(folder), program
        self.processes, self.launches, self.last_id = [], {}, 0

    def __enter__(self):
        self.folder.mkdir()
        return self

    def __exit__(self, *_):
        for number, process in enumerate(self.processes, 1):
            (self.folder / f"process-{number}.log").write_bytes(process.finish())
        manifest = {"recording": 1, "program": self.name, "budget_bytes": 1 << 20, "ended": True}
        manifest["processes"] = len(self.processes)
        (self.folder / "recording.json").write_text(json.dumps(manifest))

    def new_id(self):
        self.last_id += 1
        return self.last_id

    def program(self, source="kernel void k() {}\n"):
        contents = f"{digest(source.encode()):016x} recorded.cl\n".encode()
        folder = self.folder / "programs" / f"{digest(contents):016x}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "contents").write_bytes(contents)
        (folder / "recorded.cl").write_text(source)
        return digest(contents), SOURCE

    def process(self, is_killed=False):
        self.processes.append(Process(self, is_killed))
        return self.processes[-1]


class Process:
    """Commands go to `self.queue`, from `self.thread`."""

    def __init__(self, recording, is_killed):
        self.recording, self.is_killed = recording, is_killed
        self.log, self.commands, self.last_us = bytearray(), 0, 0
        self.thread = 100 + len(recording.processes)
        self.add(PROCESS, struct.pack("<IIQ", 1, self.thread, host_ns(0)) + texts(recording.name))
        self.queue = self.new_queue()

    def add(self, kind, body):
        body += bytes(-len(body) % 8)
        self.log += struct.pack("<II", len(body) | kind << 24, digest(body) & 0xFFFFFFFF ^ kind)
        self.log += body

    def finish(self):
        if self.is_killed:
            return self.log + bytes(64)
        self.add(END, struct.pack("<QQ", host_ns(self.last_us), 0))
        return self.log

    def new_queue(self, device="chip", is_out_of_order=False):
        queue = self.recording.new_id()
        body = struct.pack("<4Q", queue, is_out_of_order, 4, 0)
        self.add(QUEUE, body + texts(device, "maker", "OpenCL 3.0", "1.0"))
        return queue

    def build(self, program, begin, end, status=0):
        times = (host_ns(begin), host_ns(end))
        self.add(BUILD, struct.pack("<4QIHh", *program, *times, self.thread, 0, status))

    def kernel(self, name, program=None, size=64, local=0):
        """A kernel without arguments, with the sizes of its launches."""
        kernel, setup = self.recording.new_id(), self.recording.new_id()
        program = program or self.recording.program()
        self.add(KERNEL, struct.pack("<3Q", kernel, *program) + texts(name))
        sizes = (size, 1, 1, local, bool(local), bool(local), 0, 0, 0)
        self.add(SETUP, struct.pack("<2Q2I9Q", setup, kernel, 1, 0, *sizes))
        return name, setup

    def wait(self, begin, end, kind="finish"):
        times = (host_ns(begin), host_ns(end))
        self.add(WAIT, struct.pack("<2Q2I", *times, self.thread, WAITS.index(kind)))

    def command(self, work, subject, amount, start, end, **details):
        """Its call begins `at` the start, and takes no time unless it `blocks` or `returns`."""
        at, blocks = details.get("at", start), details.get("blocks")
        state = CAPTURES.index(details.get("capture", "same shape"))
        queue = 0 if work == "create" else self.queue
        fields = (queue, subject, amount, host_ns(at), self.thread, WORKS.index(work), bool(blocks))
        self.add(COMMAND, struct.pack("<4QIBBH", *fields, state))
        if state == 0:
            self.add(CAPTURE, struct.pack("<IHHQ", self.commands, 0, 0, 0))
        if details.get("ends") != "never":
            returns = host_ns(end if work == "create" else blocks or details.get("returns", at))
            times = (returns, device_ns(at), device_ns(start), device_ns(end))
            how = (self.commands, ENDS[details.get("ends", "timed")])
            self.add(COMPLETION, struct.pack("<2I5Q", *how, *times, details.get("contents", 0)))
        if "copied" in details:
            after = (self.commands, 1, 0, device_ns(details["copied"]))
            self.add(CAPTURE, struct.pack("<IHHQ", *after))
        self.commands += 1
        self.last_us = max(self.last_us, end)

    def launch(self, kernel, start, end, **details):
        name, setup = kernel
        number = self.recording.launches.get(name, 0)
        self.recording.launches[name] = number + 1
        self.command("launch", setup, number, start, end, **details)

    def transfer(self, work, size, start, end, **details):
        self.command(work, 1, size, start, end, **details)
