#!/usr/bin/env bats
# oclude batch and oclude merge.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

# Three kernels in two files. The tests share one cache, since compiling is most of their time.
write_kernels() {
    export XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache
    mkdir -p kernels/more
    cat >kernels/a.cl <<'EOF'
__kernel void one(__global int *out) { out[get_global_id(0)] = 1; }
__kernel void two(__global int *out) { out[get_global_id(0)] = 2; }
EOF
    cat >kernels/more/b.cl <<'EOF'
#ifndef STEP
#define STEP 1
#endif
__kernel void step_by(__global int *out, int n) { out[STEP * get_global_id(0)] = n; }
EOF
    echo "not a kernel" >kernels/notes.md
}

# Leaves the rows in $output, as one array in the order of the plan.
batch() {
    oclude batch -d cpu "$@" >rows
    output=$(jq -s 'sort_by(.batch | .input, .part)' rows)
}

refused() {
    local text=$1
    shift
    run --separate-stderr oclude "$@"
    [ "$status" -eq 1 ]
    contains "$stderr" "$text"
}

# is_complete FILE N: N different rows, all ok, on whole lines.
is_complete() {
    python - "$@" <<'EOF'
import csv, json, sys
path, wanted = sys.argv[1], int(sys.argv[2])
assert open(path).read().endswith("\n")
rows = list(csv.DictReader(open(path)) if path.endswith(".csv") else map(json.loads, open(path)))
found = {(row["file"], row["kernel"], row.get("size") or row["batch"]["size"]) for row in rows}
assert len(rows) == len(found) == wanted, (len(rows), len(found))
assert all(row["status"] == "ok" for row in rows), [row["status"] for row in rows]
EOF
}

has_lines() {
    [ -f "$1" ] && [ "$(wc -l <"$1")" -ge "$2" ]
}

# Starts a batch whose second kernel, of three, cannot end before the pipe `gate.h` is written.
start_gated() {
    write_kernels
    rm -f gate.h
    mkfifo gate.h
    printf '#include "gate.h"\n__kernel void one(__global int *out) { out[get_global_id(0)] = 1; }\n' >gated.cl
    GATED=(batch kernels/more gated.cl kernels/a.cl -g 64 -g 128 -l 64 -i -j 1 -x 0 -d cpu -o "$1")
    oclude "${GATED[@]}" 2>log 3>&- &
    main=$!
    eventually has_lines "$1" "$2"
}

finish_gated() {
    rm gate.h
    : >gate.h
    run -0 --separate-stderr oclude "${GATED[@]}"
    contains "$output" "8 rows in $1, 2 from before"
    is_complete "$1" 8
}

teardown() {
    [ -z "${main:-}" ] || ! jobs -pr | grep -qx "$main" || { kill -9 "$main" && wait "$main"; } || true
}

@test "a folder gives a row per kernel and size, with what repeats it" {
    write_kernels
    batch kernels ./kernels/a.cl -n 64,128 -s 1 -j 2
    expect 'map("\(.file) \(.kernel) \(.counts.work_items.total)") == [
        "kernels/a.cl one 64", "kernels/a.cl one 128", "kernels/a.cl two 64", "kernels/a.cl two 128",
        "kernels/more/b.cl step_by 64", "kernels/more/b.cl step_by 128"]'
    expect '.[] | .status == "ok" and .time_ms.device.median > 0'
    local counts
    counts=$(part_of_output '.[5].counts.instructions')
    mapfile -t words < <(jq -r '.[5] | .file, "-k", .kernel, .options[], .repeat[]' <<<"$output")
    profile "${words[@]}" -i
    expect_ok ".counts.instructions == $counts"
}

@test "each device and each global size has its row" {
    write_kernels
    batch kernels/a.cl -k one -g 64 -g 64x2 -d 0 -i
    expect 'map([.batch.device, .launch.global]) == [["cpu", [64]], ["cpu", [64, 2]], ["0", [64]], ["0", [64, 2]]]'
    refused "no device matches" batch kernels -d nonesuch -o rows.csv
    refused "no such file or folder" batch absent -o rows.csv
    [ ! -e rows.csv ]
}

@test "a manifest gives kernels, flags, sizes and arguments, however a spreadsheet saved it" {
    write_kernels
    printf '%s\n' file,kernel,flags,sizes,arguments 'more/b.cl,,-DSTEP=2,"64,128",n=7' \
        a.cl,two,,, >kernels/plain.csv
    printf '\xef\xbb\xbf%s\r\n' 'My kernels;;;;;' >kernels/excel.csv
    printf '%s\r\n' ';;;;;' 'Kernel; File ;Notes;Flags;Sizes;Arguments' \
        ";more/b.cl;\"two"$'\n'"lines\";'-DSTEP=2;\"64; 128\";n=7" ';;;;;' 'two;a.cl;;;;' >>kernels/excel.csv
    printf 'file\tflags\tsizes\targs\tkernel\rmore/b.cl\t-D STEP=2\t64.0 128\t--arg n=7\ra.cl\t\t\t\ttwo' \
        >kernels/mac.tsv
    for manifest in plain.csv excel.csv mac.tsv; do
        batch kernels/$manifest -n 256 -i
        expect 'map([.status, .kernel, .args[0].elements, .args[1].value]) ==
            [["ok", "step_by", 127, 7], ["ok", "step_by", 255, 7], ["ok", "two", 256, null]]'
    done
}

@test "a size is read as a spreadsheet formats it" {
    local cell number=0
    echo file,kernel,sizes,global >list.csv
    # The file is absent, so that nothing is launched.
    for cell in '"16,384"' '16.384' '16 384' $'16\xc2\xa0384' 1.6384E+04 16384.00; do
        number=$((number + 1))
        printf '%s\n' "absent.cl,n$number,$cell," "absent.cl,g$number,,$cell" >>list.csv
    done
    printf '%s\n' 'absent.cl,a,100 200,' 'absent.cl,b,1.00E+06,' 'absent.cl,c,,"100,200"' >>list.csv
    batch list.csv -i
    expect 'map(.batch.size) == [range(12) | "16384"] + ["100", "200", "1000000", "100x200"]'
}

@test "a manifest that could be misread is refused, with its row" {
    write_kernels
    local cells
    while IFS='|' read -r cells message; do
        printf 'file,flags,sizes\n%s\n' "$cells" >list.csv
        run --separate-stderr oclude batch list.csv -o rows.csv
        [[ $status == [12] ]]
        contains "$stderr" "list.csv, row 2" "$message"
    done <<'EOF'
kernels/a.cl,,"100,200"|one size or several
kernels/a.cl,,64,128|more cells than the header
kernels/a.cl,#NAME?,64|formula
kernels/a.cl,-o other.csv,64|'-o' is none
kernels/a.cl,,1.05E+06|rounded
kernels/a.cl,,many|'many'
,-DA,64|names no file
"kernels/a.cl,,64|never closed
EOF
    echo kernels/a.cl >list.csv
    refused "column named 'file'" batch list.csv -o rows.csv
    [ ! -e rows.csv ]
}

@test "failures are rows, and the summary counts them" {
    write_kernels
    printf '%s\n' file,kernel,arguments absent.cl "$CASES/bad/syntax_error.cl" kernels/a.cl,three \
        'kernels/a.cl,one,--size out=1' kernels/a.cl,two >list.csv
    run --separate-stderr oclude batch list.csv -g 64 -i -d cpu -j 1 -o rows.jsonl
    [ "$status" -eq 0 ]
    contains "$(tr -s ' ' <<<"$output")" "5 rows in rows.jsonl" "input-error 2 40.0%" "ok 1 20.0%"
    output=$(jq -s . rows.jsonl)
    expect 'map(.status) == ["input-error", "compile-error", "input-error", "out-of-bounds", "ok"]'
    expect '.[:4][] | .error.message != null and .counts == null and .time_ms == null and .features == null'
}

@test "a crash or a hang costs one row" {
    write_kernels
    printf '%s\n' file,kernel,arguments "$CASES/bad/wild_write.cl,,--size out=1" \
        'kernels/a.cl,one,--size out=64' "$CASES/bad/endless_loop.cl,,--size out=64 -x 1" \
        'kernels/a.cl,two,--size out=64' >list.csv
    batch list.csv -g 64 -l 64 --unchecked -t -s 1 -j 1
    expect 'map(.status) == ["crash", "ok", "timeout", "ok"]'
}

@test "after kill -9 the same command ends with each row once" {
    start_gated rows.jsonl 2
    refused "another oclude is writing" "${GATED[@]}"
    kill -9 $main
    wait $main || true
    finish_gated rows.jsonl
}

@test "after Ctrl-C the same command ends with each row once" {
    start_gated rows.csv 3
    kill -INT $main
    wait $main && status=0 || status=$?
    [ "$status" -eq 130 ]
    contains "$(<log)" interrupted "2 rows in rows.csv"
    finish_gated rows.csv
}

@test "a scheduler that ends the helpers first leaves no false row" {
    start_gated rows.jsonl 2
    # Once this pipe is open, the compiler is reading it.
    exec 4>gate.h
    mapfile -t helpers < <(pgrep -P $main)
    kill -9 "${helpers[@]}"
    sleep 0.05
    kill -9 $main
    wait $main || true
    exec 4>&-
    finish_gated rows.jsonl
}

@test "after a full disk, or a line cut short, the same command ends with each row once" {
    write_kernels
    for out in rows.jsonl rows.csv; do
        local command=(oclude batch kernels -n "64,128" -i -d cpu -o "$out")
        "${command[@]}"
        # Empty lines bring the file close to a limit that leaves the compilers room.
        { head -n 3 $out && head -c 4M /dev/zero | tr '\0' '\n'; } >padded
        mv padded $out
        run --separate-stderr prlimit --fsize=$(($(stat -c %s $out) + 100)) "${command[@]}"
        [ "$status" -eq 1 ]
        contains "$stderr" "File too large" "the same command goes on"
        [ "$(grep -c . $out)" -eq 3 ]
        "${command[@]}"
        sed -i '/^$/d' $out
        is_complete $out 6
        for size in -1 -40 10; do
            truncate -s $size $out
            "${command[@]}"
            is_complete $out 6
        done
    done
}

@test "a limit on file sizes that stops the compilers makes no false rows" {
    write_kernels
    XDG_CACHE_HOME=$PWD/empty run prlimit --fsize=3000 oclude batch kernels -n 64 -i -d cpu -o rows.jsonl
    [ "$status" -eq 1 ]
    contains "$output" "ulimit -f"
    oclude batch kernels -n 64 -i -d cpu -o rows.jsonl
    is_complete rows.jsonl 3
}

@test "a file that holds something else is left as it is" {
    write_kernels
    for out in rows.jsonl rows.csv; do
        for text in 'a,b\n1,2\n' '{"a": 1}\n' 'precious' '\nprecious'; do
            printf %b "$text" | tee before >$out
            refused "Nothing was written" batch kernels -n 64 -i -d cpu -o $out
            cmp before $out
        done
    done
}

@test "rows of other options, kernels or source are not mixed" {
    write_kernels
    for out in rows.jsonl rows.csv; do
        oclude batch kernels -n 64 -i -d cpu -o $out
        cp $out before
        refused "other options" batch kernels -n 64,128 -i -d cpu -o $out
        refused "other options" batch kernels -n 64 -i -d cpu --seed 1 -o $out
        refused "another list" batch kernels/a.cl -n 64 -i -d cpu -o $out
        refused "not of --shard 0/2" batch kernels -n 64 -i -d cpu --shard 0/2 -o $out
        oclude batch ./kernels/ -n 64 -i -d cpu -j 3 -o $out
        echo >>kernels/a.cl
        refused "kernels/a.cl has changed" batch kernels -n 64 -i -d cpu -o $out
        cmp before $out
    done
}

@test "CSV loads in pandas, with a line per row and no cell that a spreadsheet would run" {
    write_kernels
    cp kernels/a.cl '=SUM(1,"2").cl'
    printf '#error one\n#error two\n' >@bad.cl
    oclude batch '=SUM(1,"2").cl' @bad.cl -k one -n 64 -s 1 -d cpu -j 1 -o rows.csv
    [ "$(wc -l <rows.csv)" -eq 3 ]
    python <<'EOF'
import csv
import pandas
rows = pandas.read_csv("rows.csv")
assert list(rows.file) == ["'=SUM(1,\"2\").cl", "'@bad.cl"]
assert list(rows.status) == ["ok", "compile-error"] and "one" in rows.message[1]
assert rows["store global"][0] == 64 and rows.device_ms[0] > 0
assert rows.loc[1, ["store global", "device_ms", "static_total"]].isna().all()
header, *lines = csv.reader(open("rows.csv"))
assert len(set(header)) == len(header) and all(len(line) == len(header) for line in lines)
assert not [cell for line in lines for cell in line if cell.startswith(tuple("=+-@"))]
EOF
}

@test "the hash ignores names, comments and other kernels, and nothing else" {
    cat >k.cl <<'EOF'
typedef struct { int a, b; } Pair;
typedef struct { int left, right; } Couple;
__constant int table[2] = {1, 2}, renamed[2] = {1, 2}, changed[2] = {1, 3};
int get(Pair p) { return p.a; }
int take(Couple c) { return c.left; }
int other(Pair p) { return p.b; }
__kernel void first(__global Pair *p) { p->b = get(*p) + table[p->a & 1] + 5; }
__kernel void same(__global Couple *couple)
{
    // A comment.
    couple->right = take(*couple) + renamed[couple->left & 1] + 5;
}
__kernel void number(__global Pair *p) { p->b = get(*p) + table[p->a & 1] + 6; }
__kernel void operator(__global Pair *p) { p->b = get(*p) + table[p->a & 1] - 5; }
__kernel void helper(__global Pair *p) { p->b = other(*p) + table[p->a & 1] + 5; }
__kernel void data(__global Pair *p) { p->b = get(*p) + changed[p->a & 1] + 5; }
EOF
    head -n 7 k.cl >alone.cl
    for level in 0 2; do
        # A wrong argument ends each row before its launch, which the hash does not need.
        batch k.cl alone.cl -O$level -i --arg absent=1
        expect 'map(.hash) | length == 7 and .[0] == .[1] and .[0] == .[6] and (unique | length == 5)'
        expect '.[].hash | test("^k[0-9a-f]{16}$")'
    done
}

@test "shards from GNU parallel merge into the whole, in order" {
    write_kernels
    for format in jsonl csv; do
        mkdir $format
        seq 0 3 | HOME=$PWD parallel --will-cite -j 2 \
            oclude batch kernels -n 64,128 -i -d cpu --shard '{}/4' -o "$format/{}.$format"
        oclude merge $format -o all.$format
        is_complete all.$format 6
        oclude merge $format/* | cmp - all.$format
    done
    output=$(jq -s . all.jsonl)
    expect 'map([.batch.input, .batch.part]) | length == 6, . == unique, all(.[][]; . >= 0)'
}

@test "merge refuses shards that are missing, repeated or of another batch" {
    write_kernels
    for shard in 0 1; do
        oclude batch kernels -n 64,128 -i -d cpu --shard $shard/2 -o $shard.jsonl
    done
    oclude batch kernels -n 64 -i -d cpu --shard 1/2 -o other.jsonl
    head -n -1 1.jsonl >short.jsonl
    jq -c '.device.name = "Another"' 1.jsonl >elsewhere.jsonl
    jq -c '.batch.source = "h0"' 1.jsonl >edited.jsonl
    refused "rows are missing" merge 0.jsonl -o all.jsonl
    refused "1 is absent or unfinished" merge 0.jsonl short.jsonl -o all.jsonl
    refused "twice" merge 0.jsonl 1.jsonl short.jsonl -o all.jsonl
    refused "other options" merge 0.jsonl other.jsonl -o all.jsonl
    refused "Another" merge 0.jsonl elsewhere.jsonl -o all.jsonl
    refused "another version of kernels/a.cl" merge 0.jsonl edited.jsonl -o all.jsonl
    refused "all .csv" merge 0.jsonl 1.jsonl -o all.csv
    [ -z "$(find . -name 'all.*')" ]
    oclude merge 0.jsonl short.jsonl --partial -o all.jsonl
    refused "exists" merge 0.jsonl 1.jsonl -o all.jsonl
    is_complete all.jsonl 5
}

@test "datasets of version 1 still merge and resume" {
    cp -R --no-preserve=mode "$ROOT/tests/datasets/v1/." .
    for format in jsonl csv; do
        oclude merge rows.$format | cmp - rows.$format
    done
    local device
    device=$(oclude "$SAMPLES/vecadd.cl" -d cpu -n 64 -i --format json | jq -r .device.name)
    for format in jsonl csv; do
        head -n -1 rows.$format | sed "s|Stored CPU|$device|" >part.$format
        run -0 oclude batch k.cl -n 64,128 -s 1 -d cpu --features all -o part.$format
        contains "$output" "2 rows in part.$format, 1 from before"
        is_complete part.$format 2
    done
    jq -c '.batch.version = 4' rows.jsonl >newer.jsonl
    refused "newer oclude" merge newer.jsonl
}

# The tests below take the part of a second command, through the locks of src/base/turns.c.
cpu_lock() {
    mkdir -p "$TMPDIR/oclude-$(id -u)"
    echo "$TMPDIR/oclude-$(id -u)/$(uname -n).cpu.$1"
}

is_taken() {
    ! flock --nonblock --shared "$1" true
}

# The CPU time of the helpers, in hundredths of a second.
ticks() {
    pgrep -P "$main" | sed 's|.*|/proc/&/stat|' | xargs -r cat | awk '{ sum += $14 + $15 } END { print sum + 0 }'
}

has_run_since() {
    [ "$(ticks)" -gt $(($1 + 10)) ]
}

@test "a timing waits for other work to end, and counting does not" {
    write_kernels
    exec 4>"$(cpu_lock inside)"
    flock --shared 4
    oclude batch kernels/a.cl -k one -n 64 -i -d cpu -o counted.jsonl 4>&-
    oclude batch kernels/a.cl -k one -n 64 -s 1 -d cpu -o timed.jsonl 3>&- 4>&- &
    main=$!
    eventually is_taken "$(cpu_lock door)"
    sleep 0.5
    [ ! -s timed.jsonl ]
    exec 4>&-
    wait $main
    is_complete timed.jsonl 1
}

@test "work that has begun stands still during a timing" {
    oclude batch "$CASES/bad/endless_loop.cl" -g 1 --size out=1 --unchecked -i -x 0 -d cpu 3>&- &
    main=$!
    eventually has_run_since 80
    exec 4>"$(cpu_lock door)" 5>"$(cpu_lock inside)"
    flock 4
    flock --wait 30 5
    local before
    before=$(ticks)
    sleep 0.5
    # A signal takes a moment to stop every thread.
    [ "$(ticks)" -le $((before + 3)) ]
    exec 4>&- 5>&-
    eventually has_run_since "$before"
}

@test "a changed header is noticed, and rows that know only their own file still go on" {
    local command=(batch k.cl -I inc -n "64,128" -i -d cpu -j 1 -o rows.jsonl)
    mkdir inc
    printf '#include "a.h"\n__kernel void k(__global int *out) { *out = N; }\n' >k.cl
    printf '#pragma once\n# include <b.h>\n' >a.h
    printf '#include "../a.h"\n#define N 1\n' >inc/b.h
    oclude "${command[@]}"
    sed -i 2d rows.jsonl
    oclude "${command[@]}"
    is_complete rows.jsonl 2
    echo >>inc/b.h
    refused "or a header of it" "${command[@]}"
    sed -i "2d; s/\"source\": \"h[^\"]*/\"source\": \"h$(sha256sum k.cl | head -c 16)/" rows.jsonl
    oclude "${command[@]}"
    is_complete rows.jsonl 2
}

@test "a changed header that a macro names is noticed, and rows of release 1.0 go on without it" {
    local command=(batch k.cl -I "my inc" -n "64,128" -i -d cpu -j 1) out
    mkdir "my inc"
    printf '#define NAME "n.h"\n#include NAME\n__kernel void k(__global int *out) { *out = N; }\n' >k.cl
    for out in rows.jsonl rows.csv; do
        echo '#define N 1' >"my inc/n.h"
        oclude "${command[@]}" -k k -o $out
        echo '#define N 2' >"my inc/n.h"
        refused "or a header of it" "${command[@]}" -k k -o $out
        echo '#define N 1' >"my inc/n.h"
        sed -i '$d' $out
        echo '#define N 3' >n.h
        refused "or a header of it" "${command[@]}" -k k -o $out
        rm n.h
        oclude "${command[@]}" -k k -o $out
    done
    is_complete rows.jsonl 2
    [ "$(jq .cached rows.jsonl | head -1)" = false ]

    sed -i "1s/\"source\": \"h[^\"]*/\"source\": \"h$(sha256sum k.cl | head -c 16)/" rows.jsonl
    oclude merge rows.jsonl | cmp - rows.jsonl
    sed -i 2d rows.jsonl
    oclude "${command[@]}" -k k -o rows.jsonl
    is_complete rows.jsonl 2
}
