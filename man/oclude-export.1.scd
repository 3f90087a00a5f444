oclude-export(1)

# NAME

oclude-export - write an OpenCL or CUDA kernel's launch as a stand-alone benchmark

# SYNOPSIS

*oclude export* _file_... *-o* _folder_ [*--to* c|oclgrind] [*--fix-local-size*] [*--force*] [_options_]

# DESCRIPTION

Finds a valid launch, as *oclude*(1) does, and writes a folder from which it runs
without oclude. The folder has the kernel, its headers, its inputs and outputs, a
host program in C and a Makefile. In it, *make run* times the kernel and checks its
outputs. That needs only a C compiler, GNU make and OpenCL.

For a CUDA kernel, the folder has the translation into OpenCL C,
and a README that says so.

To add a kernel to the folder, export again with the same *-o*. If a kernel from
another file already has its name, the new one becomes _name_-2. If oclude refuses
the export, or finds no valid launch, it writes nothing.

# OPTIONS

*oclude*(1) describes the options for the source, the launch and the arguments.

*-o*, *--output* _folder_
	The folder to write.

*--to* c|oclgrind
	*c*, the default, writes the C program. *oclgrind* writes _name_.sim and its
	source, for *oclgrind-kernel*(1). A .sim file cannot hold images, samplers,
	aliases or a global offset.

*--fix-local-size*
	Write the local size into the source as *reqd_work_group_size*. This is
	*unsupported* if the kernel's name comes from a macro.

*--force*
	Replace files that *oclude export* did not write, or that have been edited since.

*--format* text|json
	The form of the result. In the JSON, the key *export* lists what was written.

# THE EXPORTED PROGRAM

The program for each kernel is kernels/_name_/bench. *make run* runs them all, and
*make run KERNELS=*_name_ runs one. Give the options below to the program itself, or
as *make run ARGS=*_options_.

*-p* _index_, *-d* _device_
	The platform and device, as for *oclude*(1). The default is the device that the
	export used. If that is missing, the program prints a note and takes the first
	GPU, or else the first device.

*-r* _n_
	The number of timed launches, which follow one launch to warm up. The default
	is 10.

*-t* _tolerance_
	The relative tolerance for floating-point outputs. The default is 1e-2 for half,
	1e-4 for float and 1e-9 for double. Integers must be equal.

*--strict*
	Atomics or a race can make an output vary from run to run. A difference in such
	an output is normally reported as inconclusive. With *--strict*, it is a failure.

*--print*
	Print every buffer and image after the kernel has run.

The program exits with 1 if a check or an OpenCL call fails, and with 2 if its
command line is wrong.

# EXAMPLES

```
oclude export samples/vecadd.cl -g 1024 -o exported
make -C exported run ARGS='-r 100'
oclude export samples/vecadd.cl -g 1024 -o sim --to oclgrind
cd sim && oclgrind-kernel --data-races vecadd.sim
```

# SEE ALSO

*oclude*(1), and export.md in the installed documentation.
