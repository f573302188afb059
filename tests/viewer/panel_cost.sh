#!/usr/bin/env bash
# Measures the wall time per frame on $DISPLAY with the warp panel closed and open, three times each.
#   panel_cost.sh VOXSTAGE FRAMES SCENE [OPTION...]
voxstage=${1:?usage: panel_cost.sh VOXSTAGE FRAMES SCENE [OPTION...]}
source "$(dirname "$0")/drive.sh"
frames=$2
shift 2

for _ in 1 2 3; do
    for panels in '' '"Warps"'; do
        save_settings "\"vsync\": false, \"panels\": [$panels]"
        "$voxstage" view "$@" --frames "$frames" 2>"$work/log" || fail "the viewer exited with $?"
        printf '%-10s %s\n' "[$panels]" "$(grep -o '[0-9.]* ms per frame.*' "$work/log")"
    done
done
grep 'running on' "$work/log"
