oclude-explain(1)

# NAME

oclude-explain - show why an OpenCL kernel costs what it does on a GPU

# SYNOPSIS

*oclude explain* _file_... [*--html* _page_] [*--compare* _other_] [_options_]

# DESCRIPTION

Runs a kernel on any device as *oclude*(1) does, and then replays it in the warps
of a modelled GPU. It shows the source annotated with sectors, bank conflicts and
divergence, an estimate of the time with its arithmetic, and what is worth
changing. Each figure says whether it is counted, measured or modelled.

In the annotated source, a line without code has *-* for its runs, and one that
never ran has *#####*. A column with nothing in it is left out.

A launch of the default size is too small to fill a GPU, so its estimate is mostly
the cost of launching. Give the size that you use.

# OPTIONS

Those for the source, the launch, the arguments and measuring are in *oclude*(1).

*--compare* _other_
	Explain a second launch beside the first, with the same options but for
	_other_: a file, a kernel's name, or options in quotes such as *'-DTILE=8 -l 8x8'*.

*--html* _page_
	Also write the explanation as one page, which needs no network.

*--model* _gpu_
	*h100* (the default), *wave64*, or a device profile as *oclude-device*(1)
	writes it.

*--format* text|json
	JSON has the keys of *oclude*(1) too.

# EXAMPLES

```
oclude explain samples/matmul.cl -g 64x64 --html why.html
oclude explain samples/matmul.cl -g 64x64 -i --model wave64 \\
    --compare samples/matmul_tiled.cl
```

# SEE ALSO

*oclude*(1), *oclude-trace*(1), and explain.md and teaching.md among the installed
documentation.
