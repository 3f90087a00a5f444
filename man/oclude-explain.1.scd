oclude-explain(1)

# NAME

oclude-explain - show why an OpenCL or CUDA kernel costs what it does on a GPU

# SYNOPSIS

*oclude explain* _file_... [*--html* _page_] [*--compare* _other_] [_options_]

# DESCRIPTION

Runs a kernel on any device, as *oclude*(1) does, and records what its work-items do.
It then replays them in the warps of a modelled GPU, an H100 by default.

The report shows the source, with the memory sectors, bank conflicts and divergence
of each line. It also gives an estimate of the time, how that was calculated, and
what is worth changing. Each figure is labelled as counted, measured or modelled.

In the column for the number of runs, *-* marks a line without code, and *#####* a
line that never ran. These are the source's runs, counted once more at *-O0*. For a
launch that is too long for that, the column is headed _optimised_, and an unrolled
loop runs less often than the source says. A column that would be empty is left out.

Give the launch size that you really use. The default size is too small to fill a
GPU, so its estimate is mostly the fixed cost of a launch.

# OPTIONS

*oclude*(1) describes the options for the source, the launch, the arguments and
measuring.

*--compare* _other_
	Explain a second launch beside the first. _other_ says what differs: a file, a
	kernel's name with any template arguments, or options in quotes such as *'-DTILE=8 -l 8x8'*. All other
	options apply to both launches. Where the second kernel can take the first one's
	arguments, it gets them, and the outputs are compared.

*--html* _page_
	Also write the report as a single web page, which needs no network.

*--model* _gpu_
	The GPU to model: *h100* (the default), *h200*, *wave64* (an H100 with warps of 64), or
	a device profile, which is the JSON that *oclude-device*(1) writes.

*--format* text|json
	The form of the result. The JSON also has all the keys of *oclude*(1).

# EXAMPLES

```
oclude explain samples/matmul.cl -g 64x64 --html why.html
oclude explain samples/matmul.cl -g 64x64 -i --model wave64 \\
    --compare samples/matmul_tiled.cl
```

# SEE ALSO

*oclude*(1), *oclude-trace*(1), and explain.md and teaching.md in the installed
documentation.
