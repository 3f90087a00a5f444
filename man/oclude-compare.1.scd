oclude-compare(1)

# NAME

oclude-compare - run two versions of a kernel on the same inputs, and say what has changed

# SYNOPSIS

*oclude compare* _a_ [_b_] [*-k* _one_[,_other_]] [*--b* _options_] [*--limit* _key_=_percent_]... [_options_]

# DESCRIPTION

Finds a launch for version A, as *oclude*(1) does, and gives version B the same one.
It says whether their outputs agree, and what has changed in the counts, in the
figures of a modelled GPU and in the measured time.

Each version is an OpenCL file, a CUDA file or a recording. If A is a recording and
B a file, B is an edited kernel for the recorded launch. A may also be a .json file
that holds an earlier result. With one file, *-k* or *--b* says what differs.

# OPTIONS

*oclude*(1) describes the options for the source, the launch and the arguments. They
apply to both versions. *-k* may name two kernels, and *-i* leaves out the timing.

*--b* _options_
	Options for B alone, in quotes, such as *'-DTILE=32 -l 32x32'*.

*--limit* _key_=_percent_
	Fail if that figure of B is more than so many percent above A's. The key is a path
	in the JSON, such as *counts.total* or *estimate.device_ms*. It may be repeated.

*--outputs* _name_[,_name_...]
	The buffers that must agree, by their names in A, or *none*. The default is all that
	either version writes. The command fails if one that you name cannot be compared.

*--model* _gpu_
	The GPU to model, as for *oclude-explain*(1).

*--format* text|json|markdown
	The form of the result. Markdown suits a pull request.

# EXIT STATUS

*0*
	Both versions ran, no outputs differ, and no limit is broken.

*1*
	The status is *wrong-output*, *regression*, or that of a version which failed.

*2*
	The command line is wrong.

# EXAMPLES

```
oclude compare samples/matmul.cl samples/matmul_tiled.cl -g 64x64
```

# SEE ALSO

*oclude*(1), *oclude-explain*(1), and compare.md in the installed documentation.
