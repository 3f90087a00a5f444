# Loaded by every .bats file. Each test runs in a folder and with a cache of its own.
# shellcheck disable=SC2034,SC2154  # bats sets $output, $stderr and $status; the tests use the paths
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${OCLUDE_BUILD:-$ROOT/build}
SAMPLES=$ROOT/samples
CASES=$ROOT/tests/cases
KERNELS=$ROOT/tests/kernels
PATH=$BUILD:$PATH
# They have chosen the build, and must not choose again in a script that a test runs.
unset OCLUDE_LLVM OCLUDE_VARIANT
export OCLUDE_VERIFY=1

setup() {
    export XDG_CACHE_HOME=$BATS_TEST_TMPDIR/cache
    # The driver's cache is shared, since builds are most of the tests' time.
    export POCL_CACHE_DIR=${OCLUDE_POCL_CACHE:-$BUILD/pocl-cache}
    # Commands that share this folder take turns at timing.
    export TMPDIR=$BATS_TEST_TMPDIR/tmp
    mkdir -p "$TMPDIR"
    export PYTHONDONTWRITEBYTECODE=1 TERM=xterm
    cd "$BATS_TEST_TMPDIR" || return
}

# Runs oclude on the CPU for JSON, whatever its exit status.
profile() {
    run --separate-stderr oclude "$@" -d cpu --format json
}

# Writes the standard input to k.cl and profiles it.
profile_source() {
    cat >k.cl
    profile k.cl "$@"
}

# What an expectation may use: arg(NAME), count(OPCODE), and some(VALUES), which refuses to be empty.
# Plain jq lets a misspelt key pass: null is less than any number and equal to another null, and
# `all` is true of nothing. So those are redefined, the operators under jq's own names for them.
# shellcheck disable=SC2016  # the variables are jq's
export EXPECT_WORDS='
    def some(values): [values] | if length > 0 then .[] else error("a clause has nothing to test") end;
    def arg($name): [.args[] | select(.name == $name)][0] // error("there is no argument \($name)");
    def opcodes: $opcodes_h | scan("X\\(\\w+, \"(\\w+)\"\\)")[0]
        | if IN("load", "store") then "\(.) \("private", "global", "constant", "local", "generic")" else . end;
    def count($opcode):
        if [opcodes] | index([$opcode]) | not then error("there is no opcode \($opcode)")
        else .counts.instructions // error("there are no counts") | .[$opcode] // 0 end;
    def all(values; condition): [some(values) | some(condition) | not] | any | not;
    def all(condition): all(.[]; condition);
    def all: all(.);
    def number: if type == "number" and (isnan | not) then . else error("\(tojson) is no number") end;
    def below(a; b): (a | number) < (b | number);
    def equal(a; b): some(a) as $a | some(b) as $b
        | if $a == null and $b == null and ([try path(b)] | length > 0)
          then error("both sides of == are missing") else $a == $b end;
    def _less(a; b): below(a; b);
    def _lesseq(a; b): below(b; a) | not;
    def _greater(a; b): below(b; a);
    def _greatereq(a; b): below(a; b) | not;
    def _equal(a; b): equal(a; b);'

# Fails unless the last output is one JSON value, of which each clause of the jq expression is true.
# Write some(.list[]) where a clause would vanish with an empty list.
expect() {
    jq --exit-status --slurp --rawfile opcodes_h "$ROOT/src/model/opcodes.h" "$EXPECT_WORDS
        if length == 1 then .[0] else error(\"the output is not one JSON value\") end | [$1] | all" \
        <<<"$output" >/dev/null || {
        echo "not true: $1"
        return 1
    }
}

# expect_exit CODE: of the last command that was run.
expect_exit() {
    [ "$status" -eq "$1" ] || {
        echo "the exit status is $status, not $1"
        return 1
    }
}

expect_ok() {
    expect '.status == "ok"' && expect_exit 0 && { [ $# -eq 0 ] || expect "$1"; } || return
}

# expect_failure STATUS TEXT...: the message holds every TEXT, and there are no figures.
expect_failure() {
    expect ".status == \"$1\", .counts == null, .time_ms == null, (.error.message | length > 0)" || return
    expect_exit 1 || return
    [ $# -eq 1 ] || contains "$(jq -r .error.message <<<"$output")" "${@:2}"
}

# Prints a part of the last output, to compare a later run with. It must be there.
part_of_output() {
    expect "($1) != null" >&2 || return
    jq --compact-output "$1" <<<"$output"
}

# contains TEXT PART...: an empty part is refused, since any text would do.
contains() {
    local text=$1 part
    shift
    for part in "${@:-}"; do
        [[ -n $part && $text == *"$part"* ]] || {
            echo "'$part' is not in: $text"
            return 1
        }
    done
}

# Debian's Python, which has the packages that scripts/deps installs.
python() {
    /usr/bin/python3 "$@"
}

oracle() {
    local script=$1
    shift
    python "$ROOT/tests/oracle/$script.py" "$@"
}

# table_holds FOLDER ROWS: its expected.tsv has commands, their results and how their outputs start.
table_holds() {
    local rows=0 command json saved words
    while IFS=$'\t' read -r command json saved _; do
        echo "$command"
        read -ra words <<<"$command"
        profile "$1/${words[0]}" "${words[@]:1}" --save "$((++rows))"
        expect "$json"
        [ "$saved" = - ] || python -c "import numpy
assert list(numpy.load('$rows/out/${saved%=*}.npy')[:4]) == [${saved#*=}]"
    done < <(tail -n +2 "$1/expected.tsv")
    [ "$rows" -eq "$2" ]
}

# each_sample CHECKS [OPTION...]: tests/oracle/compare.py has the checks.
each_sample() {
    local samples=("$SAMPLES"/*.cl)
    [ "${#samples[@]}" -ge 8 ]
    for sample in "${samples[@]}"; do
        echo "$sample"
        oracle compare "$@" "$sample" -n 1024
    done
}

# Repeats a command until it succeeds, for about a minute.
eventually() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.1
    done
    echo "never true: $*"
    return 1
}

# The value of a variable of the build's Makefile.
configured() {
    sed -n "s/^$1 = //p" "$BUILD/Makefile"
}

# Puts the build's LLVM first on the PATH. A plugin with AddressSanitizer needs that loaded before opt.
use_llvm() {
    local programs preload
    programs=$("$(configured LLVM_CONFIG)" --bindir)
    preload=$(ldd "$BUILD/oclude-count.so" | awk '/libasan/ { print $3 }')
    mkdir -p "$BATS_TEST_TMPDIR/bin"
    ln -sf "$programs"/{clang,llvm-dis} "$BATS_TEST_TMPDIR/bin"
    printf '#!/bin/sh\nLD_PRELOAD=%s exec %q "$@"\n' "$preload" "$programs/opt" >"$BATS_TEST_TMPDIR/bin/opt"
    chmod +x "$BATS_TEST_TMPDIR/bin/opt"
    PATH=$BATS_TEST_TMPDIR/bin:$PATH
}
