oclude-inspect(1)

# NAME

oclude-inspect - show the kernels, arguments and static counts of OpenCL source

# SYNOPSIS

*oclude inspect* _file_... [*--emit* _form_] [_options_]

# DESCRIPTION

Shows each kernel, its arguments with their layouts and NumPy dtypes, its local
memory, and the instructions in its code, in all and per block.

It runs nothing and needs no device. Without *-p* or *-d* it assumes the common
Khronos extensions.

# OPTIONS

Those for the source are in *oclude*(1).

*--emit* preprocessed|ast|ir|instrumented|printed
	Print the code in that form instead. *ir* is what is counted, *printed* is the
	same as OpenCL C, and *instrumented* has the guards and counters too.

*--format* text|json
	JSON has each argument's dtype as *numpy.dtype* takes it.

# EXAMPLES

```
oclude inspect samples/matmul.cl
oclude inspect samples/matmul.cl --emit ir -O0
```

# SEE ALSO

*oclude*(1), and results.md among the installed documentation.
