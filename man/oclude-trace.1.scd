oclude-trace(1)

# NAME

oclude-trace - follow one work-item of an OpenCL or CUDA kernel, step by step

# SYNOPSIS

*oclude trace* _file_... [*--item* _x_[,_y_[,_z_]]] [*--lines* _first_[-_last_]] [_options_]

# DESCRIPTION

Finds a launch, as *oclude*(1) does, and follows one work-item through the source. A
step is one visit to a line. For each step, it shows the loads, stores, variables,
branches and barriers.

If the launch has a fault, such as an access out of bounds, it shows the steps that
led to the fault, and exits with 1.

# OPTIONS

*oclude*(1) describes the options for the source, the launch and the arguments.

*--item* _x_[,_y_[,_z_]]
	The global id of the work-item to follow. The default is the first work-item
	that faults, or work-item 0 if none does. In CUDA, that is
	blockIdx \* blockDim + threadIdx.

*--lines* _first_[-_last_]
	Show only the steps on these source lines.

*--limit* _n_
	Show at most _n_ steps. The default is 200, and 0 shows all.

*-O* _level_
	The optimisation level. For this command the default is 0, because higher
	levels lose the variables.

*--format* text|json
	The form of the result. In the JSON, the key *trace* holds the steps.

# EXAMPLES

```
oclude trace samples/spmv.cl --item 5 --lines 14
```

# SEE ALSO

*oclude*(1), *oclude-explain*(1), and trace.md in the installed documentation.
