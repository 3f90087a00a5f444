oclude-record(1)

# NAME

oclude-record - record the OpenCL work of any program

# SYNOPSIS

*oclude record* [*-o* _folder_] [_options_] [*--*] _program_ [_argument_...]

# DESCRIPTION

Runs a program as it is, with its threads and child processes, and records its
kernels, launches, transfers and builds. For the first launch of each kernel and
shape, it also keeps the memory from before and after the launch. Such a launch is
captured.

*oclude-report*(1) shows where the time went. Each command that takes a kernel file
also takes the folder, and replays a captured launch; see *oclude*(1).

*The recording holds the program's source and data.* Only you can read it. It holds
no environment variables and no command line.

The program's input and output are its own. oclude writes to stderr if nothing was
recorded or the disk filled up, and gives a summary if stderr is a terminal.

# OPTIONS

*-o*, *--output* _folder_
	Where to write. The default is oclude-recording. An earlier recording there is
	replaced. Any other folder must be empty.

*--times-only*
	Capture nothing. The report is the same, but no launch can be replayed.

*--budget* _size_
	The disk that captured memory may take, such as *200M* or *4G*. The default is
	*1G*, which is 2^30 bytes.

*--capture* _kernel_[*:*_n_[*-*_m_]|*:all*]
	Capture only this kernel: in each shape, or its launch _n_, its launches _n_ to
	_m_, or all of them. Launches count from 0. You may give this up to 64 times.

*--refuse-binaries*
	Tell the program that a binary is invalid, unless this run has built it. A
	program with a cache of binaries then builds from source, which a replay needs.

# EXIT STATUS

That of the program. If a signal ends the program, the same signal ends oclude.

If the program does not start, the status is *127* when it was not found, *126* when
it cannot be run, *2* when the command line is wrong, and *1* when the folder cannot
be written.

# ENVIRONMENT

oclude adds its recorder to the program's *OPENCL_LAYERS* and *OCL_ICD_FILENAMES*, and
sets *OCLUDE_RECORDING* and *OCLUDE_DRIVERS*. Without *--times-only*, it also sets
*OPENCV_OPENCL_CACHE_ENABLE=0* and *PYOPENCL_NO_CACHE=1* unless they are set, so that
those libraries build from source.

# EXAMPLES

```
oclude record -o run -- /usr/bin/python3 samples/host.py
oclude run -k smooth
```

# SEE ALSO

*oclude*(1), *oclude-report*(1), and recording.md in the installed documentation.
