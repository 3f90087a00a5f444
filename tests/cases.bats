#!/usr/bin/env bats
# The rows of tests/cases: figures worked out from the source, and faults with their messages.
load helpers

@test "every valid case gives its loads and stores" {
    local rows=0
    while IFS=$'\t' read -r file flags load_global store_global load_local store_local constant; do
        echo "case $file"
        [ "$flags" != - ] || flags=
        read -ra options <<<"$flags"
        profile "$CASES/valid/$file" -k k -g 256 -l 64 -O0 -i "${options[@]}"
        expect_ok "count(\"load global\") == $load_global, count(\"store global\") == $store_global,
                   count(\"load local\") == $load_local, count(\"store local\") == $store_local,
                   count(\"load constant\") == $constant"
        rows=$((rows + 1))
    done < <(tail -n +2 "$CASES/valid/expected.tsv")
    [ "$rows" -gt 0 ]
    [ "$rows" -eq "$(find "$CASES/valid" -name '*.cl' | wc -l)" ]
}

@test "every bad case gives its status and names the cause" {
    local rows=0
    while IFS=$'\t' read -r file expected named; do
        echo "case $file"
        profile "$CASES/bad/$file" -k k -g 256 -l 64
        expect_failure "$expected" "$named"
        rows=$((rows + 1))
    done < <(tail -n +2 "$CASES/bad/expected.tsv")
    [ "$rows" -gt 0 ]
    [ "$rows" -eq "$(find "$CASES/bad" -name '*.cl' | wc -l)" ]
}
