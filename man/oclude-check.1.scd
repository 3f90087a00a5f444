oclude-check(1)

# NAME

oclude-check - find data races, uninitialised values and bad accesses in an OpenCL or CUDA kernel

# SYNOPSIS

*oclude check* _file_... [*-k* _name_] [*-g* _size_] [*--strict*] [*--expect* _name_=_file.npy_] [_options_]

# DESCRIPTION

Finds a launch, as *oclude*(1) does, and runs all of it on the device with the
kernel compiled at *-O0*. It reports data races, uses of uninitialised values,
indices that leave their array, misaligned accesses, divisions by zero, barriers
that only some work-items reach, and loops that do not end. It times nothing.

Each problem comes with its source lines. A race also names both work-items, the
element and a remedy. Only the launch that ran is checked: other sizes or inputs may
have other problems.

Without *-k*, each kernel of the file is checked, and the worst status is the
command's. *--arg*, *--size* and *--expect* then apply to the kernels that have such
an argument, and *--save* and *--keep* write a folder for each kernel. A CUDA
template that the file does not instantiate is skipped, with a warning.

# OPTIONS

*oclude*(1) describes the options for the source, the launch and the arguments.

*--strict*
	Also fail on a benign race, such as two writes of the same value, and on a
	possible one, where a flag or a sub-group's barrier may order the accesses.

*--expect* _name_=_file.npy_
	What a buffer or image must hold after the launch. Instead of a file, you can
	give one number for all elements. Your own source is run for this, once the
	other checks have passed.

*--atol* _x_, *--rtol* _x_
	The absolute and relative tolerances for outputs. The defaults are 1e-6 and 1e-5.

*-x*, *--timeout* _seconds_
	The time limit for each kernel. The default is 30, and 0 means none.

*--format* text|json|csv
	The form of the result. CSV has a row for each kernel.

*-i*, *--inst-counts*, *-t*, *--time-it*, *-s*, *--samples* _n_, *--flush-cache*
	Accepted, so that a command line for profiling works here too. They have no effect.

# EXIT STATUS

*0*
	Nothing was found. The status is *ok*, or *idle* if the kernel wrote nothing.

*1*
	The status is *data-race*, *uninitialised*, *wrong-output* or one of those in
	*oclude*(1). A launch that could not be checked is never *ok*.

*2*
	The command line is wrong.

# EXAMPLES

```
oclude check samples/lessons/races.cl -g 256 -l 64 -DBARRIER
```

# SEE ALSO

*oclude*(1), *oclude-trace*(1), and check.md in the installed documentation.
