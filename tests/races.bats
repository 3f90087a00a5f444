#!/usr/bin/env bats
# The verdicts on races, uninitialised values and subscripts: each fault, and its correct twin.
load helpers

# check FILE KERNEL [OPTION...]
check() {
    profile check "$KERNELS/$1.cl" -k "$2" -g 64 -l 16 "${@:3}"
}

# expect_problems KIND OBJECT...: these and no others.
expect_problems() {
    expect ".status == \"$1\", all(.problems[]; .kind == \"$1\"),
        ([.problems[].object] | sort) == (\"${*:2}\" | split(\" \") | sort)" && expect_exit 1
}

expect_clean() {
    expect_ok '(.checks | [.races, .uninitialised, .whole]) == ["none", "none", true], (.problems | length == 0)'
}

# expect_words OBJECT TEXT: in the message or the remedy.
expect_words() {
    contains "$(jq -r ".problems[] | select(.object == \"$1\") | .message, .remedy" <<<"$output")" "$2"
}

@test "vectors, lanes, fields, bytes, vload, vstore, memcpy and memset race only where they overlap" {
    check races widths --arg mend=0
    expect_problems data-race vectors fields bytes stored loaded copied cleared lanes
    expect 'all(.problems[]; .work_items[0] != .work_items[1] and .space == "global")'
    check races widths --arg mend=1
    expect_clean
}

@test "a barrier orders one work-group, and the memory that its flags name" {
    check races fences --arg mend=0
    expect_problems data-race shared far rows given warp
    expect_words shared "Add CLK_GLOBAL_MEM_FENCE"
    expect_words rows "Add CLK_LOCAL_MEM_FENCE"
    expect_words far "different work-groups"
    check races fences --arg mend=1
    expect_clean
}

@test "code that needs work-items in step is a race, and the message says why it seems to work" {
    echo 'kernel void k(global int *out) {
        volatile local int sums[16];
        size_t l = get_local_id(0);
        sums[l] = l;
        out[get_global_id(0)] = sums[l ^ 1];
    }' >k.cl
    profile check k.cl -g 64 -l 16
    expect_problems data-race sums
    expect '.problems[0] | .lines == [4, 5], (.work_items | flatten | sort) == [0, 1]'
    expect_words sums "32 work-items run in step"
}

@test "an async copy lasts until a wait for its own event" {
    check races copies --arg mend=0
    expect_problems data-race early fenced other twice source sent
    expect_words fenced "a barrier does not wait for it"
    expect_words other "nobody has waited for the copy"
    check races copies --arg mend=1
    expect_clean
}

@test "a group of one needs no barrier before a copy, but must wait for it" {
    check races lone_copy -g 4 -l 1 --arg mend=0
    expect '.status == "data-race", (.problems[0].message | contains("the kernel ends while"))'
    check races lone_copy -g 4 -l 1 --arg mend=1
    expect_clean
}

@test "atomics race with plain accesses, but for the read that a compare-and-swap checks" {
    check races atomics --arg mend=0
    expect_problems data-race count written read total
    check races atomics --arg mend=1
    expect_ok '.checks.races == "benign", [.problems[] | .object, .benign] == ["total", true]'
}

@test "a fence and a flag may order work-groups, and writes of one value are benign" {
    check races hand_over --arg mend=1 --arg done=0
    expect_ok '[.problems[].object] == ["parts", "flag"], .problems[1].benign'
    expect_words parts "may order them"
    check races hand_over --arg mend=0 --arg done=0 -DNO_FENCE
    expect_problems data-race parts flag
    expect '.problems | map(.benign) == [false, false]'
}

@test "a work-item may read back the value that all write" {
    check races own_write --arg mend=0
    expect '[.problems[] | select(.benign | not).object] == ["later"]'
    check races own_write --arg mend=1
    expect_ok '(.problems | map(.object) | sort) == ["kept", "same"], all(.problems[]; .benign)'
}

@test "rows that overlap race in buffers and images, in two and three dimensions" {
    for size in 8,8,1 8,4,2; do
        check races grid -g $size -l 4,4,1 --arg pitch=7
        expect_problems data-race cells image
        expect '.problems[] | select(.object == "cells") | .index == 7 and (.work_items | sort) == [[0, 1, 0], [7, 0, 0]]'
        check races grid -g $size -l 4,4,1 --arg pitch=8
        expect_clean
    done
}

@test "aliases race where they overlap, and work-items are named with the global offset" {
    check races shift -g 2048 --arg guilty=-1 --arg out=@in+1024
    expect_problems data-race in
    expect '.problems[0] | .index == 1024, (.work_items | sort) == [[0], [1024]]'
    for start in 0 2048; do
        check races shift -g 2048 --arg guilty=-1 --arg out=@in+$start
        expect_clean
    done
    check races shift --offset 100 --arg guilty=110
    expect '.problems[0] | .index == 110, (.work_items | sort) == [[110], [111]]'
}

@test "only the whole check finds one race in a large launch, in whichever window it lies" {
    large=(-k shift -g 4194304 -l 16 --arg out=@in+1024 --arg guilty=4000037)
    profile "$KERNELS/races.cl" "${large[@]}" --arg out=@in -i
    expect_ok '.checks | .races == "none" and .whole == false'
    profile check "$KERNELS/races.cl" "${large[@]}"
    expect_problems data-race in more
    expect '.problems[] | select(.object == "more") | .index == 4000037 and (.work_items | sort) == [[4000036], [4000037]]'
    check races shift -g 4194304 --arg guilty=-1
    expect_clean
}

@test "generic pointers and program-scope variables are watched" {
    check races generic_pointers -cl-std=CL2.0 --arg mend=0
    expect_problems data-race far near program_wide
    check races generic_pointers -cl-std=CL2.0 --arg mend=1
    expect_clean
}

@test "private scalars, arrays, lanes, members, pointers and results are not used unset" {
    check unset private_values --arg mend=0
    expect_problems uninitialised no_{sum,branch,small,large,lane,half,member,copy,chosen,length,pointer} 'forgetful()' 'filled()'
    check unset private_values --arg mend=1
    expect_clean
}

@test "local memory is not used unset, by loads, atomics or copies" {
    check unset local_values --arg mend=0
    expect_problems uninitialised no_{edge,given,field,count,source}
    expect '.problems[] | select(.object == "no_source") | .work_items == [[7]]'
    check unset local_values --arg mend=1
    expect_clean
}

@test "padding, and unset values that are copied or selected away, raise no alarm" {
    check unset never_used
    expect_clean
}

@test "each index is held against its own array or vector" {
    check unset subscripts --arg last=4
    expect '.status == "out-of-bounds", (.problems | map(.lines[0]) | unique | length == 4)'
    check unset subscripts --arg last=3
    expect_clean
}

@test "an array that fits the device only when it is optimised away is past its limit" {
    echo 'kernel void k(void) { local int huge[1 << 26]; int unused = huge[5]; }' >k.cl
    profile check k.cl -g 64 -l 16
    expect_failure device-limit "local memory"
}

@test "random kernels with a barrier or a flag left out get Oclgrind's verdict" {
    oracle random_races 1 2
}

@test "the whole check follows local memory in a work-group that the sample leaves out" {
    large=("$KERNELS/far_groups.cl" -g 1048576 -l 16)
    profile check "${large[@]}" -k ragged --arg n=1048576 --arg reader=60001
    expect_clean
    profile check "${large[@]}" -k ragged --arg n=960000 --arg reader=60001
    expect_problems uninitialised tile
    profile check "${large[@]}" -k passed_on --arg guilty=-1
    expect_clean
    profile "${large[@]}" -k passed_on --arg guilty=60001 -i
    expect_ok '.checks.uninitialised == "none", (.checks.whole | not)'
    profile check "${large[@]}" -k passed_on --arg guilty=60001
    expect_problems uninitialised tile
}
