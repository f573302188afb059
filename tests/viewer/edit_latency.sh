#!/usr/bin/env bash
# Measures on $DISPLAY how long an edit takes from its click being read to being swapped onto the screen, with
# vsync and without. It erases and fills spheres of radius 32 around the middle of the picture.
#   edit_latency.sh VOXSTAGE SCENE [OPTION...]
voxstage=${1:?usage: edit_latency.sh VOXSTAGE SCENE [OPTION...]}
source "$(dirname "$0")/drive.sh"
scene=$(absolute "$2")
shift 2
clicks=${CLICKS:-30}

# spread COLUMN
spread() {
    cut -d' ' -f"$1" "$work/times" | LC_ALL=C sort -g |
        awk '{ ms[NR] = $1 } END { printf "median %s ms (%s to %s)", ms[int((NR + 1) / 2)], ms[1], ms[NR] }'
}

# time_clicks WHAT ROW
time_clicks() {
    : >"$work/times"
    for ((i = 0; i < clicks; ++i)); do
        point $((width * 2 / 5 + i * width / 5 / clicks)) $((height / 2 + $2 * height / 30))
        await picture=finished 'edits=saved|unsaved'
        local shown=${state[edits_shown]}
        sleep 0.2  # These two leave the window at rest, as a user would: reading its state makes it draw.
        xdotool click 1 sleep 0.2
        await "edits_shown=$((shown + 1))"
        echo "${state[edit_made_ms]} ${state[edit_shown_ms]}" >>"$work/times"
    done
    echo "$1: on screen after $(spread 2), made after $(spread 1), over $clicks clicks"
}

for vsync in false true; do
    save_settings "\"vsync\": $vsync, \"panels\": []"
    start "$scene" "$@"
    press h
    await tool=Erase
    while [[ ${state[radius]} != 32 ]]; do
        press "$(figure %d "${state[radius]} < 32 ? 0 : 9")"
        read_state
    done
    IFS=x read -r width height <<<"${state[size]}"
    time_clicks "vsync $vsync, erase" 0
    press semicolon semicolon
    time_clicks "vsync $vsync, fill" 1
    interrupt TERM
done
grep 'running on' "$work/log"
