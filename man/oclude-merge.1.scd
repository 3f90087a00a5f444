oclude-merge(1)

# NAME

oclude-merge - check the shards of a dataset, and join them

# SYNOPSIS

*oclude merge* _path_... [*-o* _file_] [*--partial*]

# DESCRIPTION

Joins files that *oclude batch --shard* wrote, in the order of the batch's inputs.
A folder stands for the .jsonl and .csv files below it. The shards and the output
must have one format.

It writes nothing if the rows are of different options, files or devices, if one is
there twice, or if some are missing. For missing rows it names the shards to run
again.

# OPTIONS

*-o*, *--output* _file_
	Write there, and not to stdout. A file with other contents is not replaced.

*--partial*
	Merge even if rows are missing.

*--format* text|json
	With *-o*, the form of the summary.

# EXIT STATUS

*0* when the rows are merged, *1* when they are not, and *2* for wrong usage.

# EXAMPLES

```
mkdir shards
oclude batch samples/vecadd.cl samples/spmv.cl --shard 0/2 -o shards/0.csv
oclude batch samples/vecadd.cl samples/spmv.cl --shard 1/2 -o shards/1.csv
oclude merge shards -o rows.csv
```

# SEE ALSO

*oclude*(1), *oclude-batch*(1), and datasets.md among the installed documentation.
