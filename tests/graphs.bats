#!/usr/bin/env bats
# What a dataset has for learning: graphs, families and a manifest's own columns.
# shellcheck disable=SC2016  # the variables in single quotes are jq's
load helpers

# Runs add up to the counts, and what enters a block by edges leaves it by edges.
CONSERVED='.graph as $graph | .counts as $counts
    | ($graph.blocks | map(.runs * (.instructions | length)) | add) == $counts.total,
      ([$graph.lines[].instructions] | add | . > $counts.total / 2 and . <= $counts.total),
      (range($graph.blocks | length) as $n | ("from", "to") as $side
       | [$graph.edges[] | select(.[$side] == $n).runs] | length == 0 or add == $graph.blocks[$n].runs)'

write_kernel() {
    cat >k.cl <<'END'
__attribute__((noinline)) int steps(int x) { int n = 0; for (; x > 1; n++) x = x & 1 ? x + 1 : x / 2; return n; }
kernel void k(global volatile int *out) {
    int i = get_global_id(0);
    switch (i % 4) {
    case 0: out[i] = steps(i % 64);
    case 1: out[i] += 2; break;
    }
}
END
}

@test "a graph has each block's instructions, and exact runs of blocks and edges" {
    write_kernel
    for options in '-O0 -g 64' '-O2 -g 64' '-O2 -g 4194304'; do
        # shellcheck disable=SC2086
        run -0 --separate-stderr oclude batch k.cl $options -i -d cpu --graphs
        expect "$CONSERVED"
        expect '.counts.work_items.total as $n | .graph | .blocks as $blocks
            | [.edges[] | select($blocks[.from].instructions[-1] == "switch").runs] | sort == [$n / 4, $n / 4, $n / 2]'
    done
    expect '.counts.work_items.total as $n | [.graph.blocks[] | select(.function == "steps")][0].runs == $n / 4'
    run -2 oclude batch k.cl --graphs -o rows.csv
}

@test "Python gives graphs as arrays, of kernels with barriers too" {
    oclude batch "$SAMPLES/reduce.cl" -n 256 -i -d cpu --graphs -o rows.jsonl
    output=$(cat rows.jsonl)
    expect "$CONSERVED"
    PYTHONPATH=$ROOT/python python -c 'import oclude
(graph,) = oclude.graphs("rows.jsonl")
assert graph.edge_index.shape == (2, len(graph.edge_runs)) and graph.runs[0] == 256
assert (graph.runs @ graph.histograms(["load global"])).tolist() == [graph.row["counts"]["instructions"]["load global"]]'
}

@test "a family survives other types and constants, and no other work" {
    cat >k.cl <<'END'
#define I get_global_id(0)
kernel void a(global float *x) { if (I < 9) x[I] = x[I] * 2.5f; }
kernel void b(global int *y) { if (I < 40) y[I] = y[I] * 7; }
kernel void c(global float *x) { if (I < 9) x[I] = sqrt(x[I]); }
END
    run -0 --separate-stderr oclude batch k.cl -n 64 -i -d cpu
    output=$(jq -s 'sort_by(.kernel)' <<<"$output")
    expect '.[0].family == .[1].family, .[0].hash != .[1].hash, .[0].family != .[2].family'
}

@test "a manifest's own columns reach the rows, and survive resuming and merging" {
    cp "$SAMPLES/vecadd.cl" .
    printf 'file;sizes;label;"cost, ms"\nvecadd.cl;64;=cmd();-1.5\nvecadd.cl;128;"a,b";\n' >list.csv
    run -0 --separate-stderr oclude batch list.csv -i -d cpu -j 1
    output=$(jq -s 'map(.meta)' <<<"$output")
    expect '. == [{"label": "=cmd()", "cost, ms": "-1.5"}, {"label": "a,b", "cost, ms": ""}]'
    mkdir shards
    for shard in 0 1; do
        oclude batch list.csv -i -d cpu --shard $shard/2 -o shards/$shard.csv
    done
    oclude merge shards -o rows.csv
    [[ $(head -n 1 rows.csv) == *',family,meta.label,"meta.cost, ms"' ]]
    [[ $(sed -n 2p rows.csv) == *",'=cmd(),-1.5" ]]
    sed -i 3d rows.csv
    PYTHONPATH=$ROOT/python python -c 'import oclude
rows = oclude.batch("list.csv", times=False, devices="cpu", output="rows.csv")
assert list(rows["meta.label"]) == ["=cmd()", "a,b"] and rows["meta.cost, ms"][0] == -1.5, rows'
}

mixed_dataset() {
    cat >k.cl <<'END'
kernel void inf(global int *a) { int i = get_global_id(0); if (a[i] & 1) a[i] /= 3; }
kernel void racy(global int *a) { a[0] = get_global_id(0); }
kernel void outside(global int *a) { a[-1] = 0; }
END
    printf 'file,kernel,<b>|label\nk.cl,inf,007\nk.cl,racy,=1\nk.cl,outside,\n' >list.csv
    oclude batch list.csv -n 64 -s 3 --arg a=random:0:100 -d cpu --features all -o rows.csv
    export PYTHONPATH=$ROOT/python:$ROOT/build/test-packages
}

@test "Parquet has the CSV's values, in types that do not depend on the rows" {
    mixed_dataset
    sed -n '1p; /outside/p' rows.csv >failures.csv
    python - <<'END'
import oclude, pandas, pyarrow.parquet
for name in ("rows", "failures"):
    oclude.write_parquet(f"{name}.csv", f"{name}.parquet")
table = pyarrow.parquet.read_table("rows.parquet")
assert table.schema == pyarrow.parquet.read_schema("failures.parquet")
kinds = [str(table[name].type) for name in ("kernel", "global_x", "device_ms", "checks_whole")]
assert kinds == ["string", "uint64", "double", "bool"], kinds
assert table["meta.<b>|label"].to_pylist() == ["007", "=1", None]
assert table["load global"].to_pylist() == [64, 0, None]
assert table["store global"][0].as_py() % 1, "this mean should be no whole number"
for name, cells in oclude.read_dataset("rows.csv").items():
    assert table[name].to_pylist() == [None if pandas.isna(cell) else cell for cell in cells], name
END
}

@test "a dataset's card counts its rows, and shows their text as text" {
    mixed_dataset
    run -0 python -c 'import oclude; print(oclude.dataset_card("rows.csv"))'
    contains "$output" '| Rows | 3 |' '| ok | 2 | 66.7% |' '| out-of-bounds | 1 | 33.3% |' \
        '| With a data race | 1 |' '| Checked, clean and without doubts | 1 |' 'meta.\<b\>\|label' \
        'Portable Computing Language' '| -n 64 '
}

@test "two columns of one name both reach the rows" {
    printf 'file,note,note,note.2\n%s,first,second,third\n' "$SAMPLES/vecadd.cl" >list.csv
    run -0 --separate-stderr oclude batch list.csv -i -d cpu
    expect '.meta == {"note": "first", "note.2": "second", "note.2.2": "third"}'
}
