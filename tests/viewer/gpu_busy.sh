#!/usr/bin/env bash
# Measures on $DISPLAY, without vsync, the share of the time that the viewer spends inside the renderer's
# calls: while the camera flies, and at rest with a picture that never has enough samples.
#   gpu_busy.sh VOXSTAGE SCENE [OPTION...]
voxstage=${1:?usage: gpu_busy.sh VOXSTAGE SCENE [OPTION...]}
source "$(dirname "$0")/drive.sh"
scene=$(absolute "$2")
shift 2

report() {
    local seconds=${grew[clock_s]}
    echo "$1: $(figure %.1f "100 * ${grew[total_work_s]} / $seconds")% busy," \
        "$(figure %.3f "1000 * $seconds / ${grew[total_samples]}") ms per sample," \
        "$(figure %.1f "${grew[total_samples]} / ${grew[frames]}") samples per frame," \
        "$(figure %.0f "${grew[frames]} / $seconds") frames/s of which" \
        "$(figure %.0f "${grew[shown]} / $seconds") shown;" \
        "steps on the GPU cover $(figure %.1f "100 * ${state[gpu_covered]}")% of the last timed frame"
}

save_settings '"vsync": false, "panels": []'
start "$scene" "$@"
echo "$line"
measure_flight 4
report flying
stop

start "$scene" "$@" --spp 1048576
sleep 1
measure 4
report still
stop
