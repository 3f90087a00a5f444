#!/usr/bin/env bats
# What bash and zsh offer for the last word of a line.

load helpers

offered_by_bash() {
    # shellcheck disable=SC2016
    bash -c 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE=$*; _oclude; echo "${COMPREPLY[*]}"' \
        "$ROOT/completion/bash/oclude" "$@"
}

# With stand-ins for the two functions that need a terminal.
offered_by_zsh() {
    # shellcheck disable=SC2016
    zsh -fc 'compadd() { shift; echo ${(M)@:#$words[-1]*} }; _files() { }
        fpath=($0); autoload _oclude; words=("$@"); CURRENT=$#; _oclude' "$ROOT/completion/zsh" "$@"
}

@test "commands, a command's own options, their values and kernel names are completed" {
    printf '%s\n' '__kernel void first(int name) {}' '#if MORE' '__kernel void further() {}' '#endif' >k.cl
    echo 'template <int N> __global__ void sum(int *a) {} void host() { sum<1><<<1, 1>>>(0); }' >k.cu
    oclude record -o run "$BUILD/tests/hosts/scenes" plain
    for shell in bash zsh; do
        [ "$(offered_by_$shell oclude explain run -k m)" = mix_up ]
        [ "$(offered_by_$shell oclude ex)" = "explain export" ]
        [ "$(offered_by_$shell oclude tune --str)" = --strategy ]
        [ "$(offered_by_$shell oclude ch)" = check ]
        [ "$(offered_by_$shell oclude check k.cl --str)" = --strict ]
        [ -z "$(offered_by_$shell oclude k.cl --str)" ]
        [ "$(offered_by_$shell oclude export k.cl --off)" = --offset ]
        [ "$(offered_by_$shell oclude k.cl --format c)" = "classic csv" ]
        [ "$(offered_by_$shell oclude explain k.cl --format '')" = "text json" ]
        [ "$(offered_by_$shell oclude tune --strategy r)" = random ]
        [ "$(offered_by_$shell oclude inspect --emit i)" = "ir instrumented" ]
        [ "$(offered_by_$shell oclude k.cl -k f)" = first ]
        [[ $(offered_by_$shell oclude k.cu -k s) == sum* ]]
        [ "$(offered_by_$shell oclude k.cu --language c)" = cuda ]
        [ "$(offered_by_$shell oclude explain k.cl -DMORE=1 -k f)" = "first further" ]
    done
}
