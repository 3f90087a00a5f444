oclude-export(1)

# NAME

oclude-export - write an OpenCL kernel's launch as a stand-alone benchmark

# SYNOPSIS

*oclude export* _file_... *-o* _folder_ [*--to* c|oclgrind] [*--fix-local-size*] [*--force*] [_options_]

# DESCRIPTION

Finds a valid launch as *oclude*(1) does, and writes a folder with the kernel, its
headers, its inputs and outputs, a C host program and a Makefile. There, *make run*
times the kernel and checks its outputs. It needs only a C compiler, GNU make and
OpenCL.

Export again with the same *-o* to add a kernel. One whose name is taken by a kernel
from another file becomes _name_-2. A refusal or a failed search writes nothing.

# OPTIONS

Those for the source, the launch and the arguments are in *oclude*(1).

*-o*, *--output* _folder_
	Where to write.

*--to* c|oclgrind
	A C program, which is the default, or _name_.sim and its source for
	*oclgrind-kernel*(1). A .sim file cannot hold images or samplers.

*--fix-local-size*
	Write the local size into the source as *reqd_work_group_size*. That is
	*unsupported* if a macro writes the kernel's name.

*--force*
	Replace files that *oclude export* did not write, or that have been edited since.

*--format* text|json
	JSON lists what was written under *export*.

# THE EXPORTED PROGRAM

Give these options to kernels/_name_/bench, or as *make run ARGS=*_options_.
*make run KERNELS=*_name_ runs one kernel.

*-p* _index_, *-d* _device_
	As for *oclude*(1). The default is the device of the export; failing that the
	first GPU, or else the first device, with a note.

*-r* _n_
	Timed launches, after one to warm up. The default is 10.

*-t* _tolerance_
	Relative, for floating-point outputs. The default is 1e-2 for half, 1e-4 for float
	and 1e-9 for double. Integers must be equal.

*--strict*
	Fail on a difference even in an output that may vary from run to run, through
	atomics or a race. Otherwise such a check is reported as inconclusive.

*--print*
	Print every buffer and image as the kernel leaves it.

Its exit status is 1 when a check or an OpenCL call fails, and 2 for wrong usage.

# EXAMPLES

```
oclude export samples/vecadd.cl -g 1024 -o exported
make -C exported run ARGS='-r 100'
oclude export samples/vecadd.cl -g 1024 -o sim --to oclgrind
cd sim && oclgrind-kernel --data-races vecadd.sim
```

# SEE ALSO

*oclude*(1), and export.md among the installed documentation.
