#!/usr/bin/env bats
# Offsets, aliases and null pointers in batches and in tuning.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

# Work-items store where their id along the last axis is below 10.
below_ten() {
    cat >k.cl <<'END'
__kernel void k(__global int *out, __global int *also) {
    if (get_global_id(get_work_dim() - 1) < 10) {
        out[get_global_id(0)] = 1;
        if (also)
            also[get_global_id(0)] = 2;
    }
}
END
}

# Each work-item writes its id through dst, and then copies what src shows there, plus WRONG.
through_alias() {
    cat >k.cl <<'END'
__kernel void k(__global int *src, __global int *dst, __global int *unused) {
    int i = get_global_id(0) - get_global_offset(0);
    dst[i] = get_global_id(0);
    dst[i] = src[i + 32] + WRONG + (unused != 0);
}
END
}

ALIASED=(tune k.cl -g 64 --offset 100 --arg dst=@src+32 --arg unused=NULL --param "block_size_x=16,32")

# column NAME FILE: its cells, parted by |.
column() {
    python -c 'import csv, sys; print("|".join(r[sys.argv[1]] for r in csv.DictReader(open(sys.argv[2]))))' "$@"
}

@test "every row of a batch has the offset and the null pointer, and no other offset resumes it" {
    below_ten
    local command=(batch k.cl -g 16 -g 32 -l 16 -O0 -i -d cpu --arg also=NULL -j 1)
    oclude "${command[@]}" --offset 4 -o rows.jsonl
    output=$(jq -s . rows.jsonl)
    expect 'length == 2, all(.launch.offset == [4], count("store global") == 6, arg("also").contents == "NULL")'
    run -1 --separate-stderr oclude "${command[@]}" --offset 5 -o rows.jsonl
    contains "$stderr" "other options" "--offset 4" "--offset 5"
}

@test "a manifest gives offsets, aliases and null pointers row by row, and the CSV tells them" {
    below_ten
    cat >list.csv <<'END'
file;global;local;offset;flags;arguments
k.cl;16;16;;;also=NULL
k.cl;16;16;7;;also=@out
k.cl;16;16;;--offset 9 --arg also=@out+32;
k.cl;16x1;16x1;0,128;;also=NULL
k.cl;16x1;16x1;0,9;;also=NULL
END
    oclude batch list.csv --offset 2 -O0 -i -d cpu -j 1 -o rows.csv
    [ "$(column "store global" rows.csv)" = "8|6|2|0|16" ]
    [ "$(column repeat rows.csv | grep -o -e '--offset [0-9x,]*' -e 'also=[@N][^ |]*' | xargs)" = \
        "--offset 2 also=NULL --offset 7 also=@out --offset 9 also=@out+32 --offset 0,128 also=NULL --offset 0,9 also=NULL" ]
}

@test "Slurm's tasks get the offset and the alias" {
    below_ten
    mkdir bin
    # shellcheck disable=SC2016  # the script's own variables
    printf '#!/bin/bash\nSLURM_ARRAY_TASK_ID=0 sh "${!#}" >&2 && echo 1\n' >bin/sbatch
    printf '#!/bin/sh\n' >bin/squeue
    chmod +x bin/*
    for _ in submit merge; do
        PATH=$PWD/bin:$PATH oclude batch k.cl -g 16 -l 16 -O0 -i -d cpu --offset 7 --arg also=@out \
            --slurm --shards 1 -o rows.jsonl
    done
    output=$(<rows.jsonl)
    expect '.launch.offset == [7], arg("also").alias.of == "out", count("store global") == 6'
}

@test "every configuration gets the offset and the aliasing, and a shared buffer is compared once" {
    through_alias
    profile "${ALIASED[@]}" --param WRONG=0,1
    expect_ok '([.results[].status] == ["ok", "ok", "wrong-output", "wrong-output"]),
               all(.results[]; .launch.offset == [100]), arg("src").elements == 96'
    contains "$(jq -r '.results[-1].error.message' <<<"$output")" "src[32]" 100 101 "'src' that are off: 64"
}

@test "--expect holds an alias to its own part of the buffer" {
    through_alias
    python -c 'import numpy as n; n.save("ids.npy", n.arange(100, 164, dtype="i4"))
n.save("longer.npy", n.array([*range(100, 164), 7, 7], "i4"))'
    profile "${ALIASED[@]}" --param WRONG=1,0 --expect dst=ids.npy
    expect_ok '[.results[] | [.configuration.WRONG, .status]] | unique == [[0, "ok"], [1, "wrong-output"]]'
    contains "$(jq -r '.results[-1].error.message' <<<"$output")" "dst[0]" "'dst' that are off: 64"

    profile "${ALIASED[@]}" --param WRONG=0 --arg src=7 --expect dst=longer.npy
    expect_ok '[.results[].status] == ["ok", "ok"]'
    profile "${ALIASED[@]}" --param WRONG=0 --size src=96 --expect dst=longer.npy
    expect_failure input-error "longer.npy has 66 elements, and 'dst' has 64"
    profile "${ALIASED[@]}" --param WRONG=0 --expect unused=0
    expect_failure input-error "no buffer or image 'unused'"
}

@test "tuning refuses an offset with more dimensions than the launch" {
    through_alias
    profile "${ALIASED[@]}" --param WRONG=0 --offset 1,1
    expect_exit 2
    contains "$output" "--offset has 2 dimensions"
}
