#!/usr/bin/env bash
# Measures on $DISPLAY how long a move of the camera takes from being read to being swapped onto the screen,
# with vsync and without: in flight, and for taps that interrupt the refining of a picture.
#   input_latency.sh VOXSTAGE SCENE [OPTION...]
voxstage=${1:?usage: input_latency.sh VOXSTAGE SCENE [OPTION...]}
source "$(dirname "$0")/drive.sh"
scene=$(absolute "$2")
shift 2

report() {
    echo "$1: at most ${state[latency_frames]} frames;" \
        "$(figure %.1f "1000 * ${grew[total_latency_s]} / ${grew[moves]}") ms on average" \
        "over ${grew[moves]%.*} moves"
}

for vsync in false true; do
    save_settings "\"vsync\": $vsync, \"panels\": []"
    start "$scene" "$@" --spp 1048576
    measure_flight 2
    report "vsync $vsync, flying"
    sleep 0.2
    xdotool sleep 0.2 key --delay 200 a d a d a d a d &
    measure 2.5
    wait $!
    report "vsync $vsync, tapping"
    stop
done
grep 'running on' "$work/log"
