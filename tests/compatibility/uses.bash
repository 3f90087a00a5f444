# shellcheck shell=bash disable=SC2034  # record and compatibility.bats use the arrays
# The uses of oclude that `record` makes of a release and compatibility.bats of the current build.
# They run in a folder with a copy of kernels/. The stored files hold digests of these commands and
# kernels, so add new ones and edit none.
COMPATIBILITY=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

SCALE=(kernels/batch/scale.cl -Ikernels/include -l 32 -d cpu)
ARGUMENTS=(kernels/arguments.cl -g 8 -l 8 -d cpu)
EVERYTHING=(kernels/everything.cl -g 128 --arg never=0 -d cpu)
# These have many options, since each goes into the name by which a batch knows its rows.
FOLDER_BATCH=(batch kernels/batch -Ikernels/include -n 64 -g 128x1 -l 32 --pad -d cpu -j 1 -s 1
    -x 120 --seed 7 --arg in=saved/in.npy --size out=128 --features all --model wave64)
MANIFEST_BATCH=(batch kernels/manifest.csv -Ikernels/include -l 32 -d cpu -j 1 -s 1 --features all)
SHARDED_BATCH=(batch kernels/batch -Ikernels/include -n '64,128' -l 32 -d cpu -j 1 -i)
TUNING=(tune kernels/tuned.cl -g 256 -d cpu -j 1 -x 120 --arg zero=0 --param block_size_x=64
    --param 'ROUNDS=100000,0,1,unknown,7,50000' --where 'ROUNDS != 7' --atol 0.5)
# Their references depend on Kernel Tuner's macros, and on whether the search avoids a race.
UNROLLED_TUNING=(tune kernels/unrolled.cl -g 64 -l 64 -d cpu -j 1 -x 120 --param 'loop_unroll_factor_i=0,2')
SCATTERED_TUNING=(tune kernels/scattered.cl -g 256 --arg zero=0 -d cpu -j 1 -x 120 --param 'block_size_x=32,64')

# preloadable NAME FOLDER: builds NAME.c, and prints the library's path.
preloadable() {
    cc -shared -fPIC -D_GNU_SOURCE "$COMPATIBILITY/$1.c" -o "$2/$1.so" && echo "$2/$1.so"
}

# From the standard input, since a folder knows the kernel of a file by its absolute path.
export_arguments() {
    oclude export - "${ARGUMENTS[@]:1}" "$@" <kernels/arguments.cl
}

# The parts of an estimate that follow from the device profile, whatever the compiler.
modelled_with() {
    oclude explain "${SCALE[@]}" -g 64 -i --model "$1" --format json |
        jq -c '{model: .warp.model, transfer: .estimate.terms.transfer.ms,
                peak_gb_s: .estimate.roofline.peak_gb_s, peak_gflop_s: .estimate.roofline.peak_gflop_s}'
}

# Each list_ function prints one line for each thing that oclude offers.

# The commands, their flags, whether each takes a value, and the words that it can take.
list_flags() {
    local command
    for command in kernel $(oclude --help | sed -n '/^Commands/,/^$/s/^  \([a-z]\+\) .*/\1/p'); do
        oclude "$command" --help | sed -n 's/^  \(-\S*\( \S\+\)*\).*/\1/p' | awk -v command="$command" '{
            sub(/^-O[0-9]/, "-O " substr($0, 3, 1)); sub(/^-[DI]|^-cl-/, "& "); sub(/, -/, " -")
            value = $NF ~ /^-/ ? "" : $NF
            for (i = 1; i <= NF && $i ~ /^-/; i++) {
                print command, $i (value == "" ? "" : " VALUE")
                for (n = split(value, words, "|"); n > 0 && value ~ /^[a-z0-9|]+$/; n--)
                    print command, $i, words[n]
            }
        }'
    done
}

# list_variables SOURCE_FOLDER: those of the man pages.
list_variables() {
    sed -sn '/^# ENVIRONMENT/,/^# [^E]/s/^\*\([A-Z_]\+\)\*$/\1/p' "$1"/man/*.scd
}

# key_paths LABEL: of the JSON on the standard input, with their types. Opcodes and the names of
# functions depend on the compiler, so * stands for them. A busy machine can add a warning.
key_paths() {
    jq -r --arg name "$1" 'if (.warnings // [] | all(contains("outliers"))) then del(.warnings) else . end |
        paths as $path | ($path | map(if type == "number" then "[]" else ".\(.)" end) | add) as $keys |
        "\($name) \($keys): \(getpath($path) | type)"' |
        sed -E 's/\.(instructions|static_counts|calls|in_helpers)\.[^:]+:/.\1.*:/'
}

# keys_of LABEL ARGUMENT...: also the status, with the exit code that it brings.
keys_of() {
    local code=0
    oclude "${@:2}" --format json >result.json 2>result.log || code=$?
    jq -r --arg start "$1 exits with $code" '"\($start) for \(.status)"' result.json
    key_paths "$1" <result.json
}

list_profile_keys() {
    keys_of profile "${EVERYTHING[@]}"
    keys_of profile "${ARGUMENTS[@]}" -s 2 -O0 --flush-cache
    OCLUDE_LEAN_FROM=0 keys_of profile "${SCALE[@]}" kernels/include/factor.h -g 64 -i -x 120
    keys_of profile kernels/odd.cl kernels/incomplete.cl -k idle -g 8 -l 8 -d cpu
    keys_of failure kernels/batch/broken.cl -d cpu
    keys_of failure kernels/odd.cl -d cpu
    keys_of failure "${SCALE[@]}" -g 64 --arg n=64 --size out=60 -i
    keys_of usage "${SCALE[@]}" --no-such-flag
}

list_analysis_keys() {
    keys_of explain explain "${EVERYTHING[@]}"
    keys_of compare explain "${SCALE[@]}" -g 64 -i --compare '-g 128' | grep -v '\.compared\..*[.[]'
    keys_of trace trace "${SCALE[@]}" -g 64
    keys_of trace trace "${SCALE[@]}" -g 64 --arg n=64 --size out=60
    keys_of trace trace "${SCALE[@]}" -g 64 --arg n=64 --size out=60 --item 1
    keys_of trace trace kernels/odd.cl -k racing -g 8 -l 8 -d cpu
    keys_of inspect inspect kernels/batch/broken.cl
    keys_of inspect inspect kernels/arguments.cl kernels/everything.cl kernels/assembly.cl
}

list_batch_keys() {
    keys_of batch batch "${EVERYTHING[@]}" --features all -o keys.jsonl
    key_paths row <keys.jsonl
    oclude batch kernels/batch/broken.cl -d cpu 2>result.log | key_paths row
    keys_of merge merge keys.jsonl -o merged-keys.jsonl
}

# With their numbers, since scripts cut columns by place.
list_columns() {
    local command
    for command in kernel batch; do
        oclude "$command" "${SCALE[@]}" -g 64 -i --format csv 2>result.log | sed -n '1s/,/\n/gp' |
            awk -v command="$command" '{ print command, NR, $0 }'
    done
}

list_tune_keys() {
    # On a busy machine the slow first configuration gets one launch. `results` has the same keys.
    keys_of tune "${TUNING[@]}" --log keys.log -o keys.t4.json |
        grep -vE '[.]first[.]time_ms[.](outliers|spread)'
    key_paths log <keys.log
    key_paths t4 <keys.t4.json
    keys_of replay tune --replay keys.log
}

list_export_keys() {
    keys_of export export kernels/odd.cl -k racing -g 8 -l 8 -d cpu -o keys-export
    echo '# edited' >>keys-export/Makefile
    keys_of export export kernels/odd.cl -k racing -g 8 -l 8 -d cpu -o keys-export
}

# The limit keeps the largest transfer small.
list_device_keys() {
    POCL_MEMORY_LIMIT=1 keys_of device device -d cpu -x 300
    cp result.json device.json
    keys_of devices device --list
}

# list_python SOURCE_FOLDER DEVICE_PROFILE
list_python() {
    PYTHONPATH=$1/python /usr/bin/python3 -B "$COMPATIBILITY/python_interface.py" "$2"
}
