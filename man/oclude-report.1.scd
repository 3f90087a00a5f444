oclude-report(1)

# NAME

oclude-report - show where a recorded OpenCL program's time went

# SYNOPSIS

*oclude report* _folder_ [*--html* _page_] [*--chrome* _trace_] [_options_]

# DESCRIPTION

Reads a recording that *oclude-record*(1) has made. It lists the kernels by their share
of the kernels' time on the device, and then the transfers, the builds, and the time
that each device was busy or idle. A kernel that cannot be replayed says why.

Findings about the host follow, the largest first:

*rebuilds*
	The same program is built again and again.

*round-trip*
	Data is read back and sent again unchanged, or the same data is sent again and
	again.

*blocking*
	The host waits after each small launch.

*transfers*
	Moving data between host and device takes longer than the kernels.

The recorder disturbs the launches that it captures. They stay out of a kernel's
median unless it has no others, and the gaps around them do not count as idle time.
For the whole idle time, record with *--times-only*.

A recording that ends early, or has no launch, gets a report and a warning. Only
*--html* needs a device.

# OPTIONS

*--html* _page_
	Also write a single web page, which needs no network. It has the tables, the
	findings, a timeline, and what *oclude-explain*(1) says about the first captured
	launch of each kernel. It explains at most 40 kernels, the longest first, and
	starts none after a minute. The page holds their source and their scalar
	arguments.

*--chrome* _trace_
	Also write every command, build and wait in the Trace Event format, which
	Perfetto opens.

*--no-explanations*
	Replay nothing for the page.

*-d*, *--device* _device_
	The device that replays the page's kernels: an index, *gpu*, *cpu* or part of a
	name.

*-x*, *--timeout* _seconds_
	The limit on each of the page's explanations. The default is 30, and 0 means none.

*--model* _gpu_
	The GPU that the explanations model, as in *oclude-explain*(1).

*--format* text|json|csv
	The form of the result. CSV has a row for each kernel.

# EXAMPLES

```
oclude record -o run -- /usr/bin/python3 samples/host.py
oclude report run --html run.html
oclude report run --chrome run.json --format csv
```

# SEE ALSO

*oclude*(1), *oclude-record*(1), *oclude-explain*(1), and report.md in the installed
documentation.
