oclude-inspect(1)

# NAME

oclude-inspect - show the kernels, arguments and static counts of OpenCL or CUDA source

# SYNOPSIS

*oclude inspect* _file_... [*--emit* _form_] [_options_]

# DESCRIPTION

Describes each kernel in the source without running it. It shows the arguments, with
their layouts and NumPy dtypes, and the local memory. It also shows the static
counts: the instructions in the code, in all and for each basic block.

In a CUDA file it lists each instance of a template, the templates that have none,
and the kernels that oclude refuses, with the reason.

It needs no device. Without *-p* or *-d*, it compiles as if for a device that has the
common Khronos extensions.

# OPTIONS

*oclude*(1) describes the options for the source.

*--emit* preprocessed|ast|ir|instrumented|printed
	Print the code in this form, instead of the description. *ir* is the LLVM IR
	that oclude counts. *printed* is that IR written back as OpenCL C.
	*instrumented* is the same with oclude's counters and guards added.

*--format* text|json
	The form of the result. The JSON gives each argument's dtype in a form that
	*numpy.dtype* accepts.

# EXAMPLES

```
oclude inspect samples/matmul.cl
oclude inspect samples/matmul.cl --emit ir -O0
```

# SEE ALSO

*oclude*(1), and results.md in the installed documentation.
