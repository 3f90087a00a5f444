oclude-trace(1)

# NAME

oclude-trace - follow one work-item of an OpenCL kernel, step by step

# SYNOPSIS

*oclude trace* _file_... [*--item* _x_[,_y_[,_z_]]] [*--lines* _first_[-_last_]] [_options_]

# DESCRIPTION

Finds a launch as *oclude*(1) does, and follows one work-item line by line, with
its loads, stores, variables, branches and barriers. For a launch that faults, it
shows the steps that led there, and exits with 1.

# OPTIONS

Those for the source, the launch and the arguments are in *oclude*(1).

*--item* _x_[,_y_[,_z_]]
	The global id to follow. The default is the first that faults, or else 0.

*--lines* _first_[-_last_]
	Show only the steps on these lines.

*--limit* _n_
	Show at most _n_ steps: 200 by default, and all for 0.

*-O*_level_
	The default is 0 here, since higher levels lose the variables.

*--format* text|json
	JSON has the steps under *trace*.

# EXAMPLES

```
oclude trace samples/spmv.cl --item 5 --lines 14
```

# SEE ALSO

*oclude*(1), *oclude-explain*(1), and trace.md among the installed documentation.
