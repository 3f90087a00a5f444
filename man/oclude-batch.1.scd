oclude-batch(1)

# NAME

oclude-batch - make a dataset of features and times from many OpenCL or CUDA kernels

# SYNOPSIS

*oclude batch* _path_... [*-n* _n_,...] [*-d* _device_,...] [*-o* _file_] [_options_]

# DESCRIPTION

Profiles many kernels, and writes one row for each kernel, size and device. A kernel
that fails, crashes or hangs gets a row with its status and no figures. A launch
with a data race or an uninitialised value keeps its status and figures. Its row has
the verdicts and the first problem, and the summary counts such rows.

A _path_ is a kernel file, a folder to search for .cl and .cu files, or a manifest.
With *--language*, a folder gives only the files of that language. A
manifest is a .csv, .tsv or .txt file that lists kernels. It must have the column
*file*, and may have *kernel*, *flags*, *sizes*, *global*, *local*, *grid*,
*block*, *shared*, *offset*, *language* and *arguments*. Other columns, such as
labels, are copied into the rows.

Each row is written as soon as it is finished. After an interruption or a full disk,
run the same command again, and it adds the missing rows. It refuses to continue a
file that was made with other options, files, headers or devices.

While a kernel is being timed, none of your batches on this machine uses its device
for anything else.

# OPTIONS

The options of *oclude*(1) for the source, the arguments and measuring apply to every
row. *-k* takes only that kernel from each file. *-v* names each row on stderr.

*-o*, *--output* _file_
	Write the rows to this file, whose name must end in .jsonl or .csv. Without
	*-o*, they go to stdout.

*-n*, *--items* _n_[,_n_...]
	Make a row at about each of these numbers of work-items. The default is 4096.

*-g*, *--gsize* _size_[,_size_...]
	Make a row at each of these global sizes, as in *64x64,128x128*. If there is no
	*x*, the commas separate the dimensions of a single size. May be repeated.

*--grid* _size_[,_size_...]
	Make a row at each of these numbers of blocks, or work-groups. They are written
	as for *-g*.

*-d*, *--device* _device_[,_device_...]
	Make a row on each of these devices. A device is an index, *gpu*, *cpu* or part
	of a name.

*-j*, *--jobs* _n_
	Compile and count _n_ kernels at once. The default is the number of cores, up
	to 8.

*--graphs*
	Add each kernel's control-flow graph to its row, with the exact runs of each block
	and edge. It needs JSON rows.

*--features* basic|all
	*all* adds the device-independent features that the tool AIWC defines, and the
	figures of the GPU model behind *oclude-explain*(1).

*--model* _gpu_
	The GPU to model for those figures: *h100* (the default), *h200*, *wave64*, or a
	device profile.

*--shard* _i_/_n_
	Split the batch into _n_ shards, and run only shard _i_, counted from 0.
	*oclude-merge*(1) joins the results.

*--slurm*
	Submit the batch as a Slurm job array. The shards and logs go in a folder named
	after the output file, with .shards added. Run the same command again to submit
	the shards that are unfinished and not in the queue. Once all are complete, it
	merges them.

*--shards* _n_
	The number of tasks in the job array. The default is 8. Slurm takes no more than
	its MaxArraySize, which is 1001 by default.

*--sbatch* _options_
	Options for *sbatch*(1), in quotes. May be repeated.

*-x*, *--timeout* _seconds_
	The time limit for each row. The default is 30, and 0 means no limit.

*--format* text|json|csv
	With *-o*, the form of the summary. Without *-o*, the rows go to stdout: as CSV
	for *csv*, and otherwise as JSON lines.

# EXIT STATUS

*0*
	Every row was written, whatever its status. With *--slurm*, the step of
	submitting or merging succeeded.

*1*
	The batch could not start, or its rows could not be written.

*2*
	The command line is wrong.

# ENVIRONMENT

*TMPDIR*
	Holds the lock files with which batches take turns at timing.

# EXAMPLES

```
oclude batch samples/vecadd.cl samples/spmv.cl -n 1024,4096 -o rows.csv
oclude batch samples -d gpu -o gpu.csv --slurm --sbatch '--gres=gpu:1'
```

# SEE ALSO

*oclude*(1), *oclude-merge*(1), and datasets.md in the installed documentation,
which defines the columns.
