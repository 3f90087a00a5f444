#!/usr/bin/env bats
# oclude batch --slurm, on a real Slurm of one node.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

advance() {
    output=$(oclude batch "my kernels" -n 64,128 -s 1 -d cpu -o rows.csv -x 0 --slurm --shards 3 \
        --sbatch '--comment "two words"' --format json)
}

has_tasks() {
    [ "$(squeue --noheader --array --format='%K %t %k')" = "$1" ]
}

# The files go to the three shards in turn. That of shard 1 waits for a header that is a pipe.
cancel_one_task() {
    local job
    mkdir "my kernels"
    for name in {a..l}; do
        echo '__kernel void one(__global int *out) { out[get_global_id(0)] = 1; }' >"my kernels/$name.cl"
    done
    mkfifo "my kernels/gate.h"
    sed -i '1i #include "gate.h"' "my kernels/e.cl"
    advance
    expect '.submitted == "0-2" and .rows == 0'
    job=$(jq -r .job <<<"$output")
    eventually has_tasks "1 R two words"
    eventually grep -qs 'b.cl.*-g 128' rows.csv.shards/1-of-3.csv
    advance
    expect '.queued == 1 and .job == null and .rows == 18'

    scancel "${job}_1"
    eventually has_tasks ""
    if oclude merge rows.csv.shards -o rows.csv 2>log; then return 1; fi
    contains "$(<log)" "1 is absent or unfinished"
    rm "my kernels/gate.h"
    : >"my kernels/gate.h"
    advance
    expect '.submitted == "1" and .rows == 18'
    eventually has_tasks ""
    contains "$(<rows.csv.shards/1.log)" "8 rows" "2 from before"
    advance
    expect '.merged and .statuses == {ok: 24}'
}

@test "a task that is cancelled runs again, and the shards merge with each row once" {
    export ROOT
    export -f advance has_tasks cancel_one_task expect contains eventually
    "$ROOT/tests/slurm-node" bash -euc cancel_one_task
    python <<'EOF'
import pandas
rows = pandas.read_csv("rows.csv")
assert list(zip(rows.file, rows["size"])) == [
    (f"my kernels/{name}.cl", size) for name in "abcdefghijkl" for size in (64, 128)]
assert (rows.device_ms > 0).all() and (rows["store global"] == rows["size"]).all()
EOF
}

@test "without Slurm's commands, --slurm says what it needs" {
    run --separate-stderr env PATH=/absent "$BUILD/oclude" batch "$SAMPLES" -o rows.csv --slurm
    [ "$status" -eq 1 ]
    contains "$stderr" "cannot run sbatch"
}
