oclude-device(1)

# NAME

oclude-device - measure an OpenCL device, or list them all

# SYNOPSIS

*oclude device* [*--list*] [*-p* _index_] [*-d* _device_] [_options_]

# DESCRIPTION

Measures a device's launch latency, its transfers over a range of sizes, and its
peak memory bandwidth and flop rates. That takes a few seconds.

# OPTIONS

Those that choose the device, and *-x*, are in *oclude*(1).

*--list*
	List the devices with their *-p* and *-d*, and measure none.

*--format* text|classic|json
	*classic* is the original oclude's form. *json* is a device profile, which
	*--model* of *oclude-explain*(1) takes.

# EXAMPLES

```
oclude device --list
oclude device --format json >mine.json
oclude explain samples/matmul.cl -g 64x64 -i --model mine.json
```

# SEE ALSO

*oclude*(1), *oclude-explain*(1), and results.md among the installed documentation.
