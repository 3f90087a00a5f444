#!/usr/bin/env bats
# A driver that fails, or has other limits than PoCL's.
# shellcheck disable=SC2154  # bats sets $stderr
load helpers

setup_file() {
    cc -shared -fPIC -D_GNU_SOURCE "$KERNELS/faulty_driver.c" -o "$BATS_FILE_TMPDIR/faulty.so"
}

# with_fault FAULT ARGUMENTS...
with_fault() {
    rm -f failed
    FAULT=$1 LD_PRELOAD=$BATS_FILE_TMPDIR/faulty.so profile "${@:2}"
}

@test "the faulty driver has every call that the runner makes" {
    names() { nm -D "$@" | grep -oE '\bcl[A-Z]\w+' | grep -v clRelease | sort -u; }
    contains "$(names "$BUILD/oclude-run")" clEnqueueNDRangeKernel
    diff <(names "$BUILD/oclude-run") <(names "$BATS_FILE_TMPDIR/faulty.so")
}

@test "whichever call fails, there is a status and no figure" {
    cat >k.cl <<'END'
__kernel void k(__global float4 *a, __global int *large, __read_only image1d_buffer_t in, __write_only image2d_t out,
                sampler_t unused, __local int *tile, int n)
{
    int i = get_global_id(0);
    tile[i] = large[i] + n;
    a[i] += read_imagef(in, i) + tile[i];
    write_imagef(out, (int2)(i, 0), a[i]);
}
END
    local arguments=(k.cl -g 8 -l 8 -s 1 --size large=17000000 --arg large=zeros --flush-cache) place=0
    profile "${arguments[@]}"
    expect_ok
    local counted
    counted=$(part_of_output .counts.instructions)
    while with_fault $((++place)) "${arguments[@]}" && [ -L failed ]; do
        echo "$place: $(readlink failed)"
        if [ "$status" -eq 0 ]; then
            # A log is a luxury, a buffer is made again without its padding, and a check for races
            # that fails costs no figure.
            [[ $stderr == *"not checked for races"* ]] ||
                contains "clGetProgramBuildInfo clCreateBuffer" "$(readlink failed | cut -d' ' -f1)"
            expect_ok ".counts.instructions == $counted, .time_ms.device.median > 0"
        else
            expect_exit 1
            expect '.status != "ok", .counts == null, .time_ms == null,
                (.error.message | test("CL_OUT_OF_RESOURCES|OpenCL error -5|no OpenCL platform|is gone"))'
        fi
    done
    [ $place -gt 40 ]
}

@test "a timer that runs backwards gives no time" {
    with_fault backwards "$SAMPLES/vecadd.cl" -g 1024
    expect_failure unsupported "timer ran backwards"
}

@test "each axis of an image has its own limit" {
    with_fault shallow "$KERNELS/images.cl" -k volumes -g 8x8x2 --size in=16x16x5 -i
    expect_failure device-limit "'in' would be 5 pixels along one axis, and the device allows 4"
}

@test "a device older than OpenCL 1.2 is refused" {
    with_fault old "$SAMPLES/vecadd.cl"
    expect_failure unsupported "has OpenCL 1.1, and oclude needs 1.2"
}
