#!/usr/bin/env bats
# Sources and data as people have them, and `oclude inspect`.
load helpers

@test "a source gives the same counts however it was saved" {
    profile "$SAMPLES/stencil.cl" -i
    local counts
    counts=$(part_of_output .counts.instructions)
    mkdir "dé jà"
    sed 's/$/\r/' "$SAMPLES/stencil.cl" >crlf.cl
    tr '\n' '\r' <"$SAMPLES/stencil.cl" >cr.cl
    printf '\xef\xbb\xbf%s' "$(<"$SAMPLES/stencil.cl")" >bom.cl
    printf '// caf\xe9\n%s' "$(<"$SAMPLES/stencil.cl")" >latin1.cl
    cp bom.cl "dé jà/in ñ.h"
    printf '#include "in ñ.h"' >'dé jà/a "b" \ ??-.cl'
    cp crlf.cl $'caf\xe9.cl'
    for file in crlf.cl cr.cl bom.cl latin1.cl 'dé jà/a "b" \ ??-.cl' $'caf\xe9.cl'; do
        echo "$file"
        LC_ALL=C profile "$file"
        expect_ok ".counts.instructions == $counts, .time_ms != null"
    done
    profile - <bom.cl
    expect_ok ".counts.instructions == $counts, .file == \"<stdin>\""
}

@test "numbers look the same in a locale with a decimal comma" {
    localedef -i de_DE -f ISO-8859-1 "$PWD/de_DE"
    export LOCPATH=$PWD
    [ "$(LC_ALL=de_DE /usr/bin/printf %.1f 1)" = 1,0 ]
    run -0 env LC_ALL=de_DE oclude "$SAMPLES/stencil.cl" -d cpu --arg rate=0.25
    contains "$output" "= 0.25" "4,096" "###"
}

@test "what is no source, or too much of it, is refused with the cause" {
    iconv -t UTF-16 "$SAMPLES/vecadd.cl" >wide.cl
    profile wide.cl
    expect_failure input-error UTF-16 UTF-8
    profile - < <(yes '// more')
    expect_failure input-error "16 MiB"
    profile .
    expect_failure input-error "directory"
    touch empty.cl
    profile empty.cl
    expect_failure input-error "no kernel"
}

@test "several files are compiled as one, and keep their names" {
    printf 'float twice(float x)\n{\n    return 2 * x;\n} // no newline' >lib.cl
    printf '__kernel void k(__global float *a)\n{\n    a[INDEX] = twice(a[0]);\n}\n' >main.cl
    profile lib.cl main.cl -g 1 -DINDEX=0
    expect_ok 'count("fmul") == 1, .files == ["lib.cl", "main.cl"], .time_ms != null'
    profile lib.cl main.cl -g 1 -DINDEX=-1
    expect_failure out-of-bounds "main.cl:3:"
}

@test "--arg takes numbers, lists, fields and rules" {
    profile_source -g 1 --save saved --arg big=18446744073709551615 --arg v=1,-2,0x10 --arg f=nan \
        --arg r.inner.high=-9 --arg r.either.bytes=1,0,0,0 --arg r.mode=2 --arg a=iota --size a=4 \
        --arg b=random:-3:-1 --size b=64 --arg c=ones --arg d=1.5,2 --size d=2 <<'END'
typedef struct { enum { A, B, C } mode; union { uint word; uchar bytes[4]; } either; struct { long high; } inner; } r_t;
__kernel void k(ulong big, int3 v, float f, r_t r, __global float *a, __global char *b, __global ushort *c,
                __global float2 *d, __global long *out)
{
    vstore8((long8)(big, v.x, v.y, v.z, isnan(f), r.mode, r.either.word, r.inner.high), 0, out);
}
END
    expect_ok 'arg("big").value == "18446744073709551615", arg("v").value == [1, -2, 16],
               arg("f").value == "NaN", arg("r").value.inner.high == -9'
    python - <<'END'
import numpy as np
load = lambda name: np.load(f"saved/out/{name}.npy").tolist()
assert load("out") == [-1, 1, -2, 16, 1, 2, 1, -9]
assert load("a") == [0, 1, 2, 3] and set(load("b")) == {-3, -2} and load("c") == [1]
assert load("d") == [[1.5, 2], [1.5, 2]]
END
}

@test "values that do not fit are refused" {
    while IFS='|' read -r option named; do
        profile "$SAMPLES/histogram.cl" "${option% *}" "${option#* }"
        expect_failure input-error "$option" "$named"
    done <<'END'
--arg n=-1|uint
--arg n=1.5|uint
--arg bytes=256|uchar
--arg n=1,2|2 numbers
--arg bins=random:9:1|LO <= HI
--arg bins=absent.npy|absent.npy
--size n=4|--arg
--size bins=0|from 1
END
}

@test ".npy files are read in every form that NumPy writes, and saved ones replay" {
    oracle npy_files "$KERNELS/data.cl"
}

@test "inspect gives layouts that NumPy agrees with, and needs no device" {
    mkdir none
    OCL_ICD_VENDORS=$PWD/none oclude inspect "$KERNELS/data.cl" --format json >found.json
    python - <<'END'
import json, numpy as np
args = {a["name"]: a for k in json.load(open("found.json"))["kernels"] for a in k["args"]}
assert all(np.dtype(a["dtype"]).itemsize == a["size"] for a in args.values() if "dtype" in a)
assert np.dtype(args["threes"]["dtype"]) == np.dtype(("f4", 4))
record = np.dtype(args["records"]["dtype"])
assert [(f["name"], f["offset"]) for f in args["records"]["fields"]] == [("tag", 0), ("weight", 8), ("pair", 16)]
assert (record.itemsize, record.fields["weight"]) == (24, (np.dtype("f8"), 8))
assert (args["numbers"]["space"], args["numbers"]["qualifiers"]) == ("global", ["restrict", "const"])
assert args["picture"]["qualifiers"] == ["read_only"]
END
}

@test "inspect counts instructions per kernel and per block, and local memory" {
    run -0 oclude inspect "$SAMPLES/transpose.cl" --format json
    expect '.kernels[0] | .name == "transpose", .local_memory == 16 * 17 * 4, .required_local == [16, 16, 1],
        .static_counts["load global"] == 1, .static_counts["store local"] == 1, .dimensions == 2,
        .static_total == (.static_counts | add), .static_total == ([.blocks[].static_counts[]] | add)'
    run -0 oclude inspect "$KERNELS/language.cl"
    contains "$output" "double_short8 at" ".inner.high" "at offset 24"
}

@test "inspect emits each intermediate form" {
    local file=$CASES/valid/include_relative.cl
    run -0 oclude inspect "$file" --emit preprocessed
    contains "$output" "j < 3"
    [[ $output != *size_t\;* ]]
    contains "$(oclude inspect "$file" --emit ast)" "FunctionDecl window_sum" "  ParmDecl out"
    contains "$(oclude inspect "$file" --emit ir -O0)" "spir_kernel void @k" alloca
    contains "$(oclude inspect "$file" --emit instrumented)" "__kernel void k(" oc_check
}

@test "inspect goes on past a kernel that cannot be counted, and running it says why" {
    cat >k.cl <<'END'
__kernel void raw(__global int *a) { __asm__ volatile("nop"); *a = 1; }
__kernel void plain(__global int *a) { *a = 1; }
END
    run -0 oclude inspect k.cl --format json
    expect '.kernels | (.[0] | .static_counts == null and .args[0].size == 4 and (.unsupported | contains("assembly"))),
        .[1].static_counts == {ret: 1, "store global": 1}'
    profile k.cl -k raw
    expect_failure unsupported "k.cl:1" assembly
}

@test "CUDA is called that, and a missing macro is not reported at every use" {
    profile_source <<<'__global__ void k(float *a) { a[threadIdx.x] = 1; }'
    expect_failure compile-error "looks like CUDA"
    profile_source <<<"__kernel void k(__global int *a) { $(printf 'a[%d] = R;\n' {1..9}) a[0] = S; }"
    expect_failure compile-error "-DR=VALUE -DS=VALUE"
    expect '.error.message | [scan("undeclared")] | length == 5'
}

@test "what drivers only warn of is no error, with any clang" {
    profile_source -g 64 -i <<'END'
static twice(int x) { return 2 * x; }
__kernel void k(__global int *a)
{
    __global uint *same = a;
    long address = a;
    same[get_global_id(0)] = twice(0 < a[0] <= 5) + (address != 0);
}
END
    expect_ok 'count("store global") == 64, (.warnings[0] | contains("incompatible", "pointer"))'
}
