oclude(1)

# NAME

oclude - count the instructions of an OpenCL or CUDA kernel, and time it

# SYNOPSIS

*oclude* _file_... [*-k* _name_] [*-g* _size_] [_options_]

*oclude* _recording_ [*-k* _name_] [*--launch* _n_] [*--source* _file_] [_options_]

*oclude* _command_ [_arguments_]

*oclude* [*kernel*] *-f* _file_ *-k* _name_ *-g* _n_ [*-i*] [*-t*] [_options_]

# DESCRIPTION

*oclude* profiles an OpenCL kernel without a host program. It chooses the
arguments, and checks that the kernel stays in bounds with them. It then reports
how often each LLVM instruction was executed, the flops, the bytes moved, and the
device, transfer and host times.

The counts come from an instrumented copy of the kernel, to which oclude adds
counters and checks. The checks are called guards; see *GUARDS*. The times come
from your own source, run on the same inputs.

If you give several files, they are compiled as one, in order. The file *-* is the
standard input. In place of the files you can give a recording of a real program;
see *oclude-record*(1).

Results go to stdout. Warnings, errors and the kernel's *printf* output go to
stderr. On a terminal, stderr also shows a progress bar, and reports are wrapped
to the terminal's width. In a pipe or a file, lines are not wrapped.

# COMMANDS

Without a command, oclude profiles the kernel. Each command has a page that
describes its own options. A command also takes some of the options on this page,
and *oclude* _command_ *--help* lists which.

*oclude-record*(1), *oclude-report*(1)
	Record the OpenCL work of any program, and show where its time went.

*oclude-check*(1)
	Find data races, uninitialised values and bad accesses in a whole launch.

*oclude-explain*(1)
	Show why a kernel costs what it does on a GPU.

*oclude-compare*(1)
	Run two versions of a kernel on the same inputs, and say what has changed.

*oclude-trace*(1)
	Follow one work-item, step by step.

*oclude-inspect*(1)
	List a file's kernels, their arguments and the instructions in their code.

*oclude-tune*(1)
	Find the fastest correct configuration of a kernel.

*oclude-export*(1)
	Write a stand-alone benchmark.

*oclude-batch*(1), *oclude-merge*(1)
	Make a dataset from many kernels, and join a dataset that was made in shards.

*oclude-device*(1)
	Measure a device, or list all devices.

# OPTIONS

## Source

*-k*, *--kernel* _name_
	The kernel to run. Required if the file has several. In CUDA, write it as the
	source does, with any namespace and template arguments: *-k 'ops::sum<float,256>'*.

*--language* cuda|opencl
	The language of the source. The default is CUDA if the first file ends in .cu or
	.cuh, and otherwise OpenCL C, also for the standard input. *-cl-*_option_ and
	*--offset* do not apply to CUDA.

*-O* _level_
	The optimisation level at which instructions are counted, 0 to 3. The default
	is 2, or 0 with *-cl-opt-disable*.

*-D* _name_[=_value_], *-I* _folder_, *-cl-*_option_
	Build options, as an OpenCL compiler takes them. The default for *-cl-std=* is
	CL1.2. It takes CL1.0 to CL3.0, CLC++ and CLC++2021. Each file's own folder is on
	the include path, and comes first for that file.

*--prelude* _file_
	Include this file before the source, as a host that joins several would. It may be
	repeated.

*--declare* _code_
	Put this code, such as a table or a typedef, before the source and its preludes. It
	may be repeated.

*--omit-header* _name_
	Skip each *#include* of this header in the source, spelt as it is there. It may be
	repeated.

*-w*, *-Werror*
	The first hides clang's warnings. The second is accepted, and has no effect.

*--guess*
	Make up what a host program would have supplied: macros, tables, structs, folders of
	headers and a global offset. A warning lists the guesses. See guessing.md in the
	installed documentation.

	If the source does not compile, oclude tries what drivers take beyond the
	standard, such as a newer language, and warns of each departure. With *-k*, other
	kernels that need another device are left out.

	clang preprocesses the source for the driver too, so the counted and the timed
	kernel are one program. Macros that only a driver defines, such as *\_\_x86_64\_\_*,
	are undefined unless you give them with *-D*. oclude warns if the source depends
	on one. It also passes on clang's warnings, such as those about uninitialised
	variables.

*--clang* _program_
	The clang that compiles the source to LLVM bitcode. It must not be newer than
	oclude's LLVM. What a wrapper script compiles is not cached.

## Recordings

A recording gives the source, the build options, the sizes and the arguments. The
other options override them. The result says whether the outputs are equal to the
program's, close to them, or differ.

*--launch* _n_
	Which of the kernel's launches to replay, counted from 0. The default is the
	first that was captured.

*--source* _file_
	Replay with an edited kernel in place of the program's. It must keep the
	arguments in their order.

## Launch

*-g*, *--gsize* _x_[,_y_[,_z_]]
	The global size. You can also write it as *64x64*.

*-l*, *--lsize* _x_[,_y_[,_z_]]
	The local size, which must divide *-g*. If you leave it out, oclude chooses one
	that suits the device and the kernel.

*-n*, *--items* _n_
	Launch about _n_ work-items, spread over as many dimensions as the kernel uses.
	Without *-n* or *-g*, the launch has 4096.

*--grid* _x_[,_y_[,_z_]]
	The number of blocks, or work-groups, in place of *-g* or *-n*. Without *--block*
	or *-l*, oclude chooses their size, and the launch still has this many.

*--block* _x_[,_y_[,_z_]]
	The threads per block. It is another name for *-l*.

*--shared* _bytes_
	The size of a CUDA kernel's *extern \_\_shared\_\_* array, which must be a whole
	number of its elements. If you leave it out, oclude searches for it.

*--offset* _x_[,_y_[,_z_]]
	The global offset: the first global id of each dimension, below 2^31. The
	default is 0. oclude never chooses an offset. If one would bring a launch into
	bounds, the error message names it.

*--pad*
	Round *-g* up to a multiple of the local size.

*-p*, *--platform* _index_; *-d*, *--device* _device_
	The platform and the device. _device_ is an index within the platform, *gpu*,
	*cpu*, or part of a name. The default is the first GPU, or the first device if
	there is no GPU. *oclude device --list* shows the choices.

## Arguments

oclude never changes what you set. It searches for values and sizes for everything
else. The report ends with the options that repeat the launch.

*--arg* _name_=_value_, *--arg* _name_._field_=_value_
	Set an argument, or one field of a struct. _value_ is one of these:

	- a number
	- a list such as *1,2,3,4*, for a vector or a struct
	- *zeros* or *ones*
	- *iota* or *iota:*_step_, which counts up from 0
	- *permutation* or *permutation:*_n_, each number below _n_ once, in a random order
	- *random:*_lo_*:*_hi_, from _lo_ up to but not including _hi_
	- a *.npy* file, which also sets the size
	- for a sampler, names such as *CLK_ADDRESS_CLAMP,CLK_FILTER_LINEAR*
	- for an image, a format such as *CL_RGBA,CL_UNORM_INT8*
	- for a global or constant pointer, *NULL*
	- for such a pointer, *@*_other_ or *@*_other_*+*_n_, which makes it an alias

	An access through *NULL* is *out-of-bounds*. An alias is the buffer of the
	argument _other_, from its element _n_ on. It ends where that buffer ends, and
	may not be indexed before its start. The device must be able to align element
	_n_. If it cannot, the error message names the alignment.

*--size* _name_=_count_
	The number of elements of a global, constant or local buffer. For an image,
	give its width, its height and any depth, as in *640x480* or *64x64x16*.

*--sub-group-size* _n_
	Emulate sub-groups of _n_ work-items, a power of two up to 64, and define the
	macros of their extensions. Without it, oclude emulates sub-groups of 32 where
	the device lacks what the source needs. A kernel's
	*intel_reqd_sub_group_size* comes first, and a warp of CUDA is always 32. An
	OpenCL kernel with emulated sub-groups has counts, and no times.

*--seed* _n_
	The seed for random contents. The default is 0, so the same command gets the
	same inputs.

*--unchecked*
	Run without guards and without the search. Give every size and scalar yourself.

## Measuring

*-i*, *--inst-counts*; *-t*, *--time-it*
	*-i* only counts, and *-t* only times. The default is to do both.

*-s*, *--samples* _n_
	Take _n_ samples. Each has fresh buffer contents, and each runs with guards.
	The counts are the mean of the samples. Without *-s*, oclude times one input
	until the median is steady. That takes at most a second, or about 10 ms for a
	kernel that runs for microseconds.

*--flush-cache*
	Push the kernel's data out of the device's caches before each timed launch.

*-x*, *--timeout* _seconds_
	The time limit for the whole command. The default is 30, and 0 means no limit.
	oclude also reports a loop as endless if it has not ended after 5 s. That
	shorter limit does not apply if you give *-x*, or set every size and scalar.

## Output

*--format* *text*|*classic*|*json*|*csv*
	The form of the result. *classic* is that of the original oclude. JSON and CSV
	are printed even if the run fails.

*--save* _folder_
	Save the data of the first sample. Every argument except local ones goes to
	_folder_/in/_name_.npy. The buffers and images after the launch go to
	_folder_/out. These outputs come from your own kernel, or with *-i* from the
	instrumented one.

*--keep* _folder_
	Write the intermediate files and the build logs. counted.bc is the bitcode that
	is counted, and instrumented.cl is the kernel with counters and guards. A very
	large one also has interpreter.cl, which is quicker to build. lean.cl
	is the specialised kernel, which counts a large launch. original.cl is the
	preprocessed source that is timed. For CUDA on an NVIDIA GPU, that is native.cu.

*-v*, *--verbose*
	Name each stage on stderr.

*--clear-cache*; *--ignore-cache*
	*--clear-cache* empties oclude's cache first, and with it the sources that
	recordings have noted for programs' binaries. *--ignore-cache* compiles and
	searches again even if the cache has the kernel.

*-h*, *--help*; *--version*
	*--help* shows the options, as *oclude help* [_command_] does. *--version* shows
	the versions of oclude and LLVM.

## The original oclude's command line

*-f*, *--file* _file_
	Behave as the original oclude does. This implies *-O0*, *--format classic*, and
	platform and device 0. oclude measures only what *-i* and *-t* ask for. If *-k*
	is missing on a terminal, it lists the kernels for you to choose from. Times are
	means, and _transfer_ is _hostcode_ minus _device_.

*-m*, *--fine_mem_handling*
	Also show the bytes sent to the device and read back.

*--no-cache-warnings*
	Has no effect, because the cache limits its own size.

# GUARDS

A guard is a check that oclude adds to the instrumented kernel. Guards check the
bounds of every access to global, constant, local and private memory and to images.
They also check alignment, integer division, barriers and the length of loops. No
figure comes from a run that failed a check.

*Guards catch mistakes, but they are not a sandbox.* Do not run a kernel that you
would not run as a program.

After it has measured, oclude also looks for data races and uninitialised values, in
some work-groups if the launch is large. What it finds is listed, with a warning, and
does not change the status. A kernel with a race may give different counts from run to
run.

The optimiser removes some faults before the guards can see them, so *-O0* checks
the most. An index that overruns one field of a struct, but stays within the object,
is only reported by *oclude-check*(1).

# LIMITS

A source may have up to 16 MiB, and a kernel up to a million instructions after
inlining. A launch may have up to 2^34 work-items.

Buffers must fit on the device, and together may take at most half of the host's
memory. The search normally grows them to at most 2 GiB, or 1 KiB per work-item if
that is more. It goes further only when nothing else works.

These are *unsupported*: pipes, enqueueing from the device, inline assembly, depth
and multi-sample images, and any device that is not 64-bit and little-endian.

# EXIT STATUS

*0*
	The status is *ok*, or *idle*. *idle* means that the launch was valid, but the
	kernel wrote nothing.

*1*
	The status is *input-error*, *compile-error*, *unsupported*, *out-of-bounds*,
	*misaligned*, *division-by-zero*, *barrier-divergence*, *assertion-failed*,
	*device-limit*, *timeout*
	or *crash*.

*2*
	The command line is wrong.

# ENVIRONMENT

*XDG_CACHE_HOME*
	oclude caches compiled kernels, and the results of its searches, in the folder
	oclude under this one.

*CPATH*, *C_INCLUDE_PATH*
	More folders for headers, after those of *-I*.

*OCLUDE_CACHE_MB*
	The size of that cache. The default is 256.

*OCLUDE_HIDE_EXTENSIONS*
	A list of extensions, separated by commas. oclude acts as if the device lacked
	them.

*OCLUDE_INTERPRET_FROM*
	An instrumented kernel of about this many instructions starts out as an
	interpreter, which is quick to build and slow to run. The results are the same.
	*1* means always, and *0* never.

*OCLUDE_LEAN_FROM*
	A launch that executes at least this many instructions is counted with a
	specialised kernel. That kernel is built for the one launch, so it counts faster
	but costs another build. *0* means always, and *inf* never.

*NO_COLOR*
	Turns off colour on a terminal.

# EXAMPLES

The examples on all of oclude's pages use the folder samples. It is in the source
tree, and is installed under share/oclude.

```
oclude samples/vecadd.cl -k vecadd -g 1024
oclude samples/matmul.cl -g 64x64 --arg k=32 -i --format json
oclude samples/vecadd.cl -g 1024 --arg a=iota --save saved
oclude samples/vecadd.cl -g 1024 --arg b=saved/out/c.npy
oclude -f samples/vecadd.cl -k vecadd -g 1024 -l 256 -i -t
```

# SEE ALSO

results.md, arguments.md and glossary.md in the installed documentation.

The idea and the classic command line come from the original oclude,
https://github.com/zehanort/oclude.
