#!/usr/bin/env bash
# Measures on $DISPLAY what the open Warps panel takes from the rate of samples: closed, open, closed again.
#   panel_cost.sh VOXSTAGE SCENE [OPTION...]
voxstage=${1:?usage: panel_cost.sh VOXSTAGE SCENE [OPTION...]}
source "$(dirname "$0")/drive.sh"
scene=$(absolute "$2")
shift 2

# run LANES SECONDS: leaves the milliseconds per sample in $ms.
run() {
    await "lanes=$1"
    measure "$2"
    [[ ${state[picture]} == refining ]] || fail "the picture was finished too soon; take a larger one"
    ms=$(figure %.5f "1000 * ${grew[clock_s]} / ${grew[total_samples]}")
    echo "lanes $1: $ms ms per sample, ${grew[counted]%.*} of ${grew[frames]%.*} frames counted"
}

save_settings '"vsync": false, "panels": []'
start "$scene" "$@" --spp 1048576
echo "$line"
sleep 1
run off 3.5
before=$ms
press F7  # It counts at once. From there on, the budget spaces the counts.
run current 10
open=$ms
press F7
run off 3.5
echo "the open panel costs $(figure %.1f "100 - 100 * ($before + $ms) / 2 / $open")% of the sample rate"
stop
