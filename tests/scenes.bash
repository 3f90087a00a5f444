# For the tests that record the scenes of tests/hosts. Load it after helpers.
# shellcheck shell=bash disable=SC2154  # bats sets $output and $stderr
PATH=$BUILD/tests/hosts:$PATH

# record [OPTION...] -- PROGRAM...: into the folder run. It must succeed, and add nothing to stderr.
record() {
    run -0 --separate-stderr timeout 120 oclude record -o run "$@"
    [ -z "$stderr" ] || {
        echo "on stderr: $stderr"
        return 1
    }
}

# record_unchanged [OPTION...] SCENE: the scene prints the same with the recorder as without.
record_unchanged() {
    local plain
    plain=$(scenes "${@: -1}")
    record "${@:1:$#-1}" -- scenes "${@: -1}"
    contains "$output" "$plain"
    [ "$output" = "$plain" ]
}

report() {
    run --separate-stderr oclude report "${1:-run}" --format json
}

# replays [OPTION...]: with the program's outputs. What the kernel got is then in saved/in.
replays() {
    profile run --save saved "$@"
    expect_ok '.replay.outputs == "equal", .launch.source == "recording"'
}

# saved_starts in/NAME VALUE...
saved_starts() {
    python -c 'import sys, numpy
got = numpy.load(f"saved/{sys.argv[1]}.npy").ravel()[:len(sys.argv) - 2].tolist()
assert got == [float(word) for word in sys.argv[2:]], got' "$@"
}
