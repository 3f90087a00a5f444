oclude-batch(1)

# NAME

oclude-batch - make a dataset of features and times from many OpenCL kernels

# SYNOPSIS

*oclude batch* _path_... [*-n* _n_,...] [*-d* _device_,...] [*-o* _file_] [_options_]

# DESCRIPTION

Writes a row per kernel, size and device. A kernel that fails, crashes or hangs
has a row with its status and no figures.

A _path_ is a kernel file, a folder that is searched for .cl files, or a manifest:
a .csv, .tsv or .txt file with a column *file*, and any of *kernel*, *flags*,
*sizes*, *global*, *local* and *arguments*.

Rows are written as they finish. After an interruption or a full disk, the same
command runs the rows that the file lacks. It refuses a file that was made with
other options, files, headers or devices.

While a kernel is timed, the user's batches on the machine keep off its device.

# OPTIONS

Those of *oclude*(1) for the source, the arguments and measuring apply to every
row. *-k* takes only that kernel of each file, and *-v* names each row on stderr.

*-o*, *--output* _file_
	A name that ends in .jsonl or .csv. Without it the rows go to stdout.

*-n*, *--items* _n_[,_n_...]
	A row at about each number of work-items. The default is 4096.

*-g*, *--gsize* _size_[,_size_...]
	A row at each global size, as in *64x64,128x128*. Without an *x*, commas part
	the edges of one size. May be repeated.

*-d*, *--device* _device_[,_device_...]
	A row on each: an index, *gpu*, *cpu* or part of a name.

*-j*, *--jobs* _n_
	Compile and count _n_ kernels at once. The default is the cores, up to 8.

*--features* basic|all
	*all* adds AIWC's features and the warp model's figures.

*--model* _gpu_
	For those figures: *h100*, which is the default, *wave64* or a device profile.

*--shard* _i_/_n_
	Run only share _i_ of _n_, counted from 0. See *oclude-merge*(1).

*--slurm*
	Submit a job array, whose shards and logs go in the output's name with
	.shards added. Run again, the same command submits the shards that are
	unfinished and not queued, or merges them when all are whole.

*--shards* _n_
	The tasks of that array. The default is 8.

*--sbatch* _options_
	Options for *sbatch*(1), in quotes. May be repeated.

*-x*, *--timeout* _seconds_
	The limit on each row: 30 by default, 0 for none.

*--format* text|json|csv
	With *-o*, the form of the summary. Without it, the rows go to stdout as JSON
	lines, or for *csv* as CSV.

# EXIT STATUS

*0* when every row is written, whatever its status, or when *--slurm* has done its
step. *1* when the batch cannot start or its rows cannot be written. *2* for wrong
usage.

# ENVIRONMENT

*TMPDIR*
	Holds the locks by which batches take turns at timing.

# EXAMPLES

```
oclude batch samples/vecadd.cl samples/spmv.cl -n 1024,4096 -o rows.csv
oclude batch samples -d gpu -o gpu.csv --slurm --sbatch '--gres=gpu:1'
```

# SEE ALSO

*oclude*(1), *oclude-merge*(1), and datasets.md among the installed documentation,
which defines the columns.
