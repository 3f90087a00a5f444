oclude(1)

# NAME

oclude - count the instructions of an OpenCL kernel, and time it

# SYNOPSIS

*oclude* _file_... [*-k* _name_] [*-g* _size_] [_options_]

*oclude* _command_ [_arguments_]

*oclude* [*kernel*] *-f* _file_ *-k* _name_ *-g* _n_ [*-i*] [*-t*] [_options_]

# DESCRIPTION

*oclude* runs a kernel without a host program. It makes up the arguments, checks
that the kernel stays in bounds with them, and reports how often each LLVM
instruction was executed, the flops and bytes moved, and the device, transfer and
host times. Counts come from an instrumented copy of the kernel. Times come from
your own source, on the same inputs.

Several files are compiled as one, in order; *-* is the standard input. Results go
to stdout. Warnings, errors and the kernel's *printf* output go to stderr, as does
a progress bar on a terminal. Reports fold to a terminal's width; in a pipe or a
file their lines stay whole.

# COMMANDS

Each has a page that holds its own options. It also takes those of this page that
*oclude* _command_ *--help* lists.

*oclude-explain*(1)
	Why a kernel costs what it does on a GPU.

*oclude-trace*(1)
	One work-item, step by step.

*oclude-inspect*(1)
	Kernels, arguments and static counts.

*oclude-tune*(1)
	The fastest correct configuration.

*oclude-export*(1)
	A stand-alone benchmark.

*oclude-batch*(1), *oclude-merge*(1)
	A dataset of many kernels, and joining its shards.

*oclude-device*(1)
	Measure a device, or list them all.

# OPTIONS

## Source

*-k*, *--kernel* _name_
	The kernel; needed when the file has several.

*-O*_level_
	The optimisation level that is counted, 0 to 3. The default is 2.

*-D* _name_[=_value_], *-I* _folder_, *-cl-*_option_
	As a compiler takes them. *-cl-std=* is CL1.2 unless given. Each file's own
	folder is on the include path.

*--clang* _program_
	The clang that writes the bitcode. It may not be newer than oclude's LLVM.

## Launch

*-g*, *--gsize* _x_[,_y_[,_z_]]
	The global size; *64x64* works too.

*-l*, *--lsize* _x_[,_y_[,_z_]]
	The local size, which must divide *-g*. If left out, it is chosen to suit the
	device and the kernel.

*-n*, *--items* _n_
	About _n_ work-items, over as many dimensions as the kernel uses. Without *-n*
	or *-g*, 4096.

*--pad*
	Round *-g* up to a multiple of the local size.

*-p*, *--platform* _index_; *-d*, *--device* _device_
	The device: an index within the platform, *gpu*, *cpu* or part of a name. The
	default is the first GPU, or else the first device. *oclude device --list*
	shows them.

## Arguments

What you set is never changed. The rest is searched for, and the report ends with
the options that repeat the launch.

*--arg* _name_=_value_, *--arg* _name_._field_=_value_
	A number; a list such as *1,2,3,4* for a vector or struct; *zeros*; *ones*;
	*iota* or *iota:*_step_; *random:*_lo_*:*_hi_, from _lo_ up to but without
	_hi_; or a *.npy* file, which gives the size too. A sampler is given as
	*CLK_ADDRESS_CLAMP,CLK_FILTER_LINEAR*, and an image's format as
	*CL_RGBA,CL_UNORM_INT8*.

*--size* _name_=_count_
	Elements of a global, constant or local buffer, or _w_*x*_h_[*x*_d_] of an
	image.

*--seed* _n_
	For the random contents. The default is 0, so a command repeats.

*--unchecked*
	No guards and no search. Give every size and scalar.

## Measuring

*-i*, *--inst-counts*; *-t*, *--time-it*
	Only counts, or only times. The default is both.

*-s*, *--samples* _n_
	Take _n_ samples, each with fresh buffer contents and each guarded. Counts are
	their mean. Without *-s*, one input is timed until the median settles, for at
	most a second, or about 10 ms for a kernel of microseconds.

*--flush-cache*
	Push the kernel's data out of the device's caches before each timed launch.

*-x*, *--timeout* _seconds_
	The limit on all the work: 30 by default, 0 for none. A loop that has not
	ended after 5 s is reported as endless, unless *-x* is given or you fixed
	every size and scalar.

## Output

*--format* *text*|*classic*|*json*|*csv*
	JSON and CSV are printed on failure too.

*--save* _folder_
	Write every argument but local ones to _folder_/in/_name_.npy, and the buffers
	and images afterwards to _folder_/out, for the first sample. The outputs are
	those of your own kernel, or with *-i* of the instrumented one.

*--keep* _folder_
	Write counted.bc, instrumented.cl, lean.cl (what counts a large launch),
	original.cl (what is timed) and the build logs.

*-v*, *--verbose*
	Name each stage on stderr.

*--clear-cache*; *--ignore-cache*
	Empty the cache first; or compile and search even if it has the kernel.

*-h*, *--help*; *--version*
	Show the options, as *oclude help* [_command_] does; or the version, with LLVM's.

## The original oclude's form

*-f*, *--file* _file_
	Behave as the original: *-O0*, *--format classic*, platform and device 0, and
	only what *-i* and *-t* ask for. On a terminal, a missing *-k* brings a list
	to choose from. Times are means, and _transfer_ is _hostcode_ minus _device_.

*-m*, *--fine_mem_handling*
	Also show the bytes sent to the device and read back.

*--no-cache-warnings*
	Has no effect: the cache keeps its own size.

# GUARDS

Every access to global, constant, local and private memory and to images is
checked, as are alignment, integer division, barriers and the length of loops. No
figure comes from a run that failed a check.

*Guards catch mistakes. They are no sandbox*, so do not run a kernel that you
would not run as a program. *Data races go unnoticed*, and a kernel with one may
count differently from run to run. The optimiser removes some faults before the
guards see them: *-O0* checks the most. An index that overruns one field of a
struct and stays within the object is not a fault here.

# LIMITS

Sources up to 16 MiB; a million instructions after inlining; 2^34 work-items.
Buffers must fit the device, and together take at most half of the host's memory.
The search by itself grows them to 2 GiB or 1 KiB per work-item, and further only
when nothing else works.

Pipes, enqueueing from the device, inline assembly, depth and multi-sample images,
and devices that are not 64-bit and little-endian are *unsupported*.

# EXIT STATUS

*0* for the statuses *ok* and *idle* (valid, but nothing was written). *2* for wrong
usage. *1* for *input-error*, *compile-error*, *unsupported*, *out-of-bounds*,
*misaligned*, *division-by-zero*, *barrier-divergence*, *device-limit*, *timeout* and
*crash*.

# ENVIRONMENT

*XDG_CACHE_HOME*
	Compiled kernels, and what the search found, are kept in its folder oclude.

*OCLUDE_CACHE_MB*
	The size of that cache; 256 by default.

*OCLUDE_HIDE_EXTENSIONS*
	Extensions, separated by commas, that the device is taken to lack.

*OCLUDE_LEAN_FROM*
	The number of instructions from which a launch gets a lean kernel, which counts
	faster but takes another build: *0* for always, *inf* for never.

*NO_COLOR*
	No colour on a terminal.

# EXAMPLES

The examples of all pages use the folder samples, which is in the source tree and
is installed under share/oclude.

```
oclude samples/vecadd.cl -k vecadd -g 1024
oclude samples/matmul.cl -g 64x64 --arg k=32 -i --format json
oclude samples/vecadd.cl -g 1024 --arg a=iota --save saved
oclude samples/vecadd.cl -g 1024 --arg b=saved/out/c.npy
oclude -f samples/vecadd.cl -k vecadd -g 1024 -l 256 -i -t
```

# SEE ALSO

results.md and arguments.md among the installed documentation.

The idea and the classic form come from the original oclude,
https://github.com/zehanort/oclude.
