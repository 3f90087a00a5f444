# Loaded by every .bats file. Each test runs in a folder and with a cache of its own.
# shellcheck disable=SC2034,SC2154  # bats sets $output, $stderr and $status; the tests use the paths
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
BUILD=${OCLUDE_BUILD:-$ROOT/build}
SAMPLES=$ROOT/samples
CASES=$ROOT/tests/cases
KERNELS=$ROOT/tests/kernels
PATH=$BUILD:$PATH
# They have chosen the build, and must not choose again in a script that a test runs.
unset OCLUDE_LLVM OCLUDE_VARIANT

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

# Fails unless the jq expression is true of the last output.
expect() {
    jq -e "def arg(\$name): .args[] | select(.name == \$name);
           def count(\$opcode): .counts.instructions[\$opcode] // 0;
           [$1] | length > 0 and all" <<<"$output" >/dev/null || {
        echo "not true: $1"
        return 1
    }
}

expect_ok() {
    expect '.status == "ok"'
    [ "$status" -eq 0 ]
    [ $# -eq 0 ] || expect "$1"
}

# expect_failure STATUS TEXT...: the message holds every TEXT, and there are no figures.
expect_failure() {
    expect ".status == \"$1\" and .counts == null and .time_ms == null"
    [ "$status" -eq 1 ]
    shift
    contains "$(jq -r .error.message <<<"$output")" "$@"
}

contains() {
    local text=$1 part
    shift
    for part; do
        [[ $text == *"$part"* ]] || {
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
