oclude-merge(1)

# NAME

oclude-merge - check the shards of a dataset, and join them

# SYNOPSIS

*oclude merge* _path_... [*-o* _file_] [*--partial*]

# DESCRIPTION

Joins the files that *oclude batch --shard* wrote, called shards, into one dataset.
It sorts the rows in the order of the batch's inputs. If _path_ is a folder, all
.jsonl and .csv files below it are read. The shards and the output must all have
the same format. They may be of different versions of it: older CSV rows then get
empty cells in the columns that they lack.

It writes nothing if the rows were made with different options, files or devices,
if a row appears twice, or if rows are missing. If rows are missing, it names the
shards to run again.

# OPTIONS

*-o*, *--output* _file_
	Write the rows to this file instead of stdout. An existing file with other
	contents is not replaced.

*--partial*
	Merge even if rows are missing.

*--format* text|json
	With *-o*, the form of the summary.

# EXIT STATUS

*0* if the rows were merged, *1* if they were not, and *2* if the command line is
wrong.

# EXAMPLES

```
mkdir shards
oclude batch samples/vecadd.cl samples/spmv.cl --shard 0/2 -o shards/0.csv
oclude batch samples/vecadd.cl samples/spmv.cl --shard 1/2 -o shards/1.csv
oclude merge shards -o rows.csv
```

# SEE ALSO

*oclude*(1), *oclude-batch*(1), and datasets.md in the installed documentation.
