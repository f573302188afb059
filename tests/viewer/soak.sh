#!/usr/bin/env bash
# Resizes, toggles the backend and reloads, again and again, on $DISPLAY. Fails if memory grows.
#   soak.sh VOXSTAGE ROUNDS [SCENE [OPTION...]]
voxstage=${1:?usage: soak.sh VOXSTAGE ROUNDS [SCENE [OPTION...]]}
source "$(dirname "$0")/drive.sh"
rounds=$2
scene=$(absolute "${3:-builtin:menger}")
shift $(($# < 3 ? $# : 3))
(($# > 0)) || set -- --resolution 81 --size 320x200 --spp 1

warm_up=$((20 + rounds / 16 * 2))  # Rounds in which buffers and the heap grow to their sizes.
allowed_kb=24576
sizes=(200x120 320x200 97x161 256x144 161x97)

# The GPU's turns are the even rounds. Without one, the toggle is refused and the rest goes on.
play() {
    for ((round = 1; round <= $1; ++round)); do
        size=${sizes[round % ${#sizes[@]}]}
        xdotool windowsize "$window" "${size%x*}" "${size#*x}" key --delay 0 c
        expect 'running on the|staying on the CPU'
        press F5
        expect 'reloaded'
    done
    await picture=finished "size=$size" "backend=$backend"
    host_kb=$(while read -r key value _; do [[ $key != VmRSS: ]] || echo "$value"; done <"/proc/$viewer_pid/status")
    gpu_kb=${state[gpu_free_kb]-0}
}

save_settings '"vsync": false'
start "$scene" "$@"
echo "$line"
read_state
backend=${state[backend]}
play $warm_up
host_before=$host_kb gpu_before=$gpu_kb began=$SECONDS
play $((rounds + rounds % 2))
echo "$rounds rounds in $((SECONDS - began)) s, ${state[frames]} frames"
echo "host memory resident: $host_before kB before, $host_kb kB after"
[[ $backend == cpu ]] || echo "GPU memory free: $gpu_before kB before, $gpu_kb kB after"
stop
! grep 'GPU failed' "$work/log" || fail "the GPU failed"
((host_kb - host_before < allowed_kb)) || fail "host memory grew"
((gpu_before - gpu_kb < allowed_kb)) || fail "GPU memory grew"
