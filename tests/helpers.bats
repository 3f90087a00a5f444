#!/usr/bin/env bats
# The words of tests/helpers.bash fail when they should.
load helpers

RESULT='{"status": "ok", "args": [{"name": "n", "value": 3}], "none": [],
         "counts": {"instructions": {"add": 2, "load global": 5}}}'
FAILURE='{"status": "crash", "error": {"message": "it broke"}}'

# after STATUS OUTPUT COMMAND...: the command sees the results of such a run.
after() {
    local status=$1 output=$2
    "${@:3}"
}

@test "expect accepts what is true" {
    after 0 "$RESULT" expect_ok 'arg("n").value == 3, count("add") == 2, count("load global") > 4,
        count("store local") == 0, count("atomicrmw") == 0, .absent == null, .none == [],
        (.args | all(.value <= 3)), some(.args[]).name == "n", .args[0].value == arg("n").value'
}

@test "expect refuses an output that is not one JSON value" {
    for text in '' ' ' 'Segmentation fault' '{"status":' '{} {}' '{} warning'; do
        run -1 after 0 "$text" expect '.counts == null'
    done
}

@test "expect refuses a false clause, and one that would pass without testing anything" {
    while read -r clause; do
        run -1 after 0 "$RESULT" expect "true, ($clause)"
    done <<'END'
count("add") == 3
.absent
arg("m").value == 3
arg("m") | .value == 3
count("fad") == 0
count("load") == 0
count("load glob") == 0
count("add global") == 0
.absent < 1
.absent <= 1
1 > .absent
1 >= .absent
.status > 0
nan < 1
.absent == .counts.absent
.none[] == 1
some(.none[]) | . == 1
.none | all
.none | all(. == 1)
all(.none[]; . == 1)
all(.args[]; empty)
END
    run -1 after 0 "$RESULT" expect empty
    run -1 after 1 "$FAILURE" expect 'count("add") == 0'
}

@test "expect_ok and expect_failure read the exit status, the status and the rest" {
    run -1 after 1 "$RESULT" expect_ok true
    run -1 after 0 "$FAILURE" expect_ok true
    run -1 after 0 "$RESULT" expect_ok false
    after 1 "$FAILURE" expect_failure crash broke
    run -1 after 0 "$FAILURE" expect_failure crash broke
    run -1 after 1 "$FAILURE" expect_failure timeout broke
    run -1 after 1 "$FAILURE" expect_failure crash broke twice
    run -1 after 1 '{"status": "crash"}' expect_failure crash
    run -1 after 1 "$(jq '.counts = {}' <<<"$FAILURE")" expect_failure crash
}

@test "contains needs every part, and none may be empty" {
    contains "one two" two one
    run -1 contains "one two" three one
    run -1 contains "one two" "o*"
    run -1 contains "one two" ""
    run -1 contains "one two"
}

@test "part_of_output refuses a part that is missing" {
    [ "$(after 0 "$RESULT" part_of_output .args[0])" = '{"name":"n","value":3}' ]
    run -1 after 0 "$RESULT" part_of_output .absent
    run -1 after 0 "" part_of_output .counts
}
