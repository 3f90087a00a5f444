oclude-tune(1)

# NAME

oclude-tune - find the fastest correct configuration of an OpenCL or CUDA kernel

# SYNOPSIS

*oclude tune* _file_... *--param* _name_=_values_... [_options_]

*oclude tune* _problem.json_ [_options_]

*oclude tune* *--replay* _results_ [*--strategy* _name_] [*--evaluations* _n_]

# DESCRIPTION

Finds the fastest values for a kernel's macros. A configuration is one value for
each macro. oclude builds the kernel in each configuration, checks that it stays in
bounds and gives the right outputs, and times it. A configuration that fails is
listed with the reason, and never wins.

The reference and the fastest configurations are also checked for data races and
uninitialised values, in all work-groups. One that has such a problem fails, unless
the reference has that kind of problem too. oclude warns of that, and of a check
that it could not make.

Kernel Tuner's macros *block_size_x*, *grid_size_x* and so on, and *kernel_tuner*,
are defined where the source mentions them. A parameter *loop_unroll_factor_*_name_
with the value 0 removes its *#pragma unroll*.

A parameter can also be an argument of a CUDA template: *-k 'sum<float,TILE>'*.

After an interruption, run the same command again to continue.

_problem.json_ describes the tuning problem in T1, a format that tuners share.
Expressions in the options are written in a subset of Python.

# OPTIONS

*oclude*(1) describes the options for the source, the launch and the arguments. Here,
*--size* may also take an expression. *--grid* fixes the number of blocks for all
configurations in place of *-g*, which suits a kernel whose loops stride over the grid.

*-g*, *--gsize* _x_[,_y_[,_z_]]
	The size of the problem. It is rounded up to whole work-groups. Give it for any
	kernel with more than one dimension.

*--shared* _expression_
	The bytes of a CUDA kernel's *extern \_\_shared\_\_* array.

*--param* _name_=_values_
	A macro and the values to try, separated by commas or as a Python list. The
	parameters *block_size_x*, *block_size_y* and *block_size_z* also set the local
	size.

*--where* _expression_
	Try only the configurations for which the expression is true. May be repeated.

*--grid-div-x*, *--grid-div-y*, *--grid-div-z* _expression_[,...]
	How much of the problem size one work-group covers in this dimension. Several
	expressions are multiplied. The default is the block size.

*--local-x*, *--local-y*, *--local-z* _expression_
	Set the local size directly, instead of through a block size.

*--global-x*, *--global-y*, *--global-z* _expression_
	Set the global size directly, instead of through *-g* and *--grid-div-x* and so
	on. It is rounded up to whole work-groups.

*--expect* _name_=_file.npy_
	What a buffer or image must hold after the launch. Instead of a file, you can
	give one number for all elements, which their type must be able to hold.

*--reference* _expression_
	Choose the reference configuration. oclude finds the inputs for this one.
	Without *--expect*, its outputs are taken as the right ones. The default is the
	first configuration that runs validly.

*--atol* _x_, *--rtol* _x_
	The absolute and relative tolerances for outputs. The defaults are 1e-6 and 1e-5.
	They take the place of a T1 file's ValidationMethod.

*--objective* time|estimate
	What to rank by: the measured time, which is the default, or the modelled time on
	the GPU of *--model*. The second needs no GPU.

*--strategy* exhaustive|random|ils|estimate
	How to choose the configurations to measure: all of them, a random sample, by an
	iterated local search, or by their estimates for *--model*. The default is *exhaustive*, or *ils* if you give a
	budget.

*--evaluations* _n_[%], *--seconds* _n_
	A budget for the search, in configurations or in seconds. After it is spent,
	oclude still measures the fastest few configurations again.

*-j*, *--jobs* _n_
	Compile and check _n_ configurations at once. The default is the number of
	cores, up to 8.

*-o*, *--output* _file_
	Also write the results to this file in T4, a format that tuners share.

*--log* _file_
	Record each measurement in this file, and do not repeat one that it already has,
	unless a header of that configuration has changed.

*--replay* _file_
	Run the strategy on the times in a log or a T4 file. This needs no device.

*--keep* _folder_
	Write each configuration's source and build log to this folder.

*--html* _page_
	Write a web page that plots the time against each parameter.

*--model* _gpu_
	The GPU to model when explaining why the winner is fastest. See
	*oclude-explain*(1).

*-x*, *--timeout* _seconds_
	The time limit for each configuration. The default is 30, and 0 means no limit.

*--format* text|json
	The form of the result. The text shows the first few configurations, and the
	JSON has all of them.

# EXIT STATUS

*0* if there is a winner, *1* if there is none, and *2* if the command line is wrong.

# EXAMPLES

```
oclude tune samples/vecadd.cl -g 4096 --arg n=4096 --param block_size_x=64,256
```

# SEE ALSO

*oclude*(1), and tuning.md in the installed documentation.
