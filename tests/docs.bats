#!/usr/bin/env bats
# The manual: its examples, its links, and the man pages against --help.
load helpers

# The pages use the same few kernels, so their tests share a cache. They show what PoCL prints on two
# cores, since the choice of a local size depends on those.
examples() {
    cd "$ROOT" || return
    PATH=$BUILD:/usr/bin:$PATH
    use_llvm
    XDG_CACHE_HOME=$BATS_FILE_TMPDIR/cache PARALLEL_HOME=$BATS_TEST_TMPDIR \
        PYTHONPATH=$ROOT/python:$ROOT/build/test-packages OCL_ICD_VENDORS=pocl.icd POCL_MAX_PTHREAD_COUNT=2 \
        POCL_MEMORY_LIMIT=1 LC_ALL=C.UTF-8 oracle manual examples "$@"
}

@test "the examples of README.md and CONTRIBUTING.md run, and print what is shown" {
    examples README.md CONTRIBUTING.md
}

@test "the examples under docs/ run, and print what is shown" {
    # tests/install.bats has those of installing.md.
    mapfile -t pages < <(cd "$ROOT" && printf '%s\n' docs/*.md | grep -vx docs/installing.md)
    examples "${pages[@]}"
}

@test "the man pages' examples run" {
    cd "$ROOT"
    examples man/*.scd
}

@test "an example that fails, or prints something else, is noticed" {
    printf '# Page\n\n    oclude device --lisst\n    true\n' >fails.md
    # shellcheck disable=SC2016  # the backquotes are Markdown's
    printf '# Page\n\n    echo one; echo two\n\n```text\ntwo\none\n```\n' >differs.md
    run -1 examples "$PWD/fails.md"
    contains "$output" "no option '--lisst'"
    run -1 examples "$PWD/differs.md"
    contains "$output" $'one\nis not in'
}

@test "links, paths and the commands in running text lead somewhere" {
    oracle manual links
}

@test "each command has a man page, with the options of its --help and no others" {
    oracle manual options
}

@test "the man pages render without warnings, and have a line for whatis" {
    local source page
    for source in "$ROOT"/man/*.scd; do
        page=$BUILD/man/$(basename "$source" .scd)
        run -0 --separate-stderr env LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings -l "$page"
        # shellcheck disable=SC2154  # bats sets $stderr
        [ -z "$stderr" ]
        contains "$output" SYNOPSIS EXAMPLES
        contains "$(lexgrog "$page")" "\"$(basename "$page" .1) - "
    done
}
