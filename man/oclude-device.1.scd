oclude-device(1)

# NAME

oclude-device - measure an OpenCL device, or list them all

# SYNOPSIS

*oclude device* [*--list*] [*-p* _index_] [*-d* _device_] [_options_]

# DESCRIPTION

Measures a device's launch latency, its transfer rates over a range of sizes, its
peak memory bandwidth and its peak flop rates. On a GPU it also measures the caches,
latencies and rates that the model of *oclude-explain*(1) needs. That takes a few seconds.

# OPTIONS

*oclude*(1) describes *-p* and *-d*, which choose the device, and the time limit *-x*.

*--list*
	List the devices, with the *-p* and *-d* that select each. Measure nothing.

*--format* text|classic|json
	*classic* is the form of the original oclude. *json* prints a device profile. You
	can pass that file to *--model* of *oclude-explain*(1), to model this device.

# EXAMPLES

```
oclude device --list
oclude device --format json >mine.json
oclude explain samples/matmul.cl -g 64x64 -i --model mine.json
```

# SEE ALSO

*oclude*(1), *oclude-explain*(1), and results.md in the installed documentation.
