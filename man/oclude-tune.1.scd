oclude-tune(1)

# NAME

oclude-tune - find the fastest correct configuration of an OpenCL kernel

# SYNOPSIS

*oclude tune* _file_... *--param* _name_=_values_... [_options_]

*oclude tune* _problem.json_ [_options_]

*oclude tune* *--replay* _results_ [*--strategy* _name_] [*--evaluations* _n_]

# DESCRIPTION

Builds a kernel with each combination of some macros, checks that it stays in
bounds and gives the right outputs, and times it. A configuration that fails is
listed with its reason, and never wins. After an interruption the same command
goes on. _problem.json_ is in the T1 format. Expressions are Python's.

# OPTIONS

Those for the source, the launch and the arguments are in *oclude*(1). *--size* may
take an expression.

*-g*, *--gsize* _x_[,_y_[,_z_]]
	The problem size. It is rounded up to whole work-groups. Give it for a kernel
	of more than one dimension.

*--param* _name_=_values_
	A macro, with values between commas or as a Python list. *block_size_x*,
	*block_size_y* and *block_size_z* also set the local size.

*--where* _expression_
	Only the configurations for which it is true. May be repeated.

*--grid-div-x*, *--grid-div-y*, *--grid-div-z* _expression_[,...]
	What one work-group covers of the problem size; by default its block size.

*--local-x*, *--local-y*, *--local-z* _expression_
	The local size, in place of a block size.

*--global-x*, *--global-y*, *--global-z* _expression_
	The global size, in place of *-g* and a divisor. It is rounded up.

*--expect* _name_=_file.npy_
	What a buffer or image must hold afterwards; or one number for all of it.

*--reference* _expression_
	The configuration that inputs are found for and, without *--expect*, whose
	outputs are right. By default it is the first that runs validly.

*--atol* _x_, *--rtol* _x_
	The tolerances; 1e-6 and 1e-5 by default.

*--strategy* exhaustive|random|ils
	By default the first, or with a budget the last.

*--evaluations* _n_[%], *--seconds* _n_
	Budgets for the search. The leaders are measured again after it.

*-j*, *--jobs* _n_
	Compile and check _n_ configurations at once; by default the cores, up to 8.

*-o*, *--output* _file_
	Write the results in the T4 format too.

*--log* _file_
	Keep each measurement there, and never repeat one that it has.

*--replay* _file_
	Search a log or T4 results, with no device.

*--keep* _folder_
	Write each configuration's source and build log.

*--html* _page_
	Write a page with a plot of time against each parameter.

*--model* _gpu_
	The GPU that is modelled to say why the winner wins.

*-x*, *--timeout* _seconds_
	The limit on each configuration: 30 by default, 0 for none.

*--format* text|json
	JSON has every configuration, where the text has the first few.

# EXIT STATUS

*0* when there is a winner, *1* when there is none, and *2* for wrong usage.

# EXAMPLES

```
oclude tune samples/vecadd.cl -g 4096 --arg n=4096 --param block_size_x=64,256
```

# SEE ALSO

*oclude*(1), and tuning.md among the installed documentation.
