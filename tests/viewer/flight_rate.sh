#!/usr/bin/env bash
# Measures frames per second on $DISPLAY while the camera moves.
#   flight_rate.sh VOXSTAGE SCENE [OPTION...]
voxstage=${1:?usage: flight_rate.sh VOXSTAGE SCENE [OPTION...]}
source "$(dirname "$0")/drive.sh"
scene=$(absolute "$2")
shift 2

start "$scene" "$@"
await picture=finished
xdotool click --repeat 10 --delay 0 5  # Slowly, so that the scene stays in view.
ticks() { read -ra fields <"/proc/$viewer_pid/stat" && echo $((fields[13] + fields[14])); }
ticks_before=$(ticks) frames_before=${state[frames]}
for key in w a s d; do
    xdotool keydown $key sleep 1.5
    read_state
    xdotool keyup $key
    echo "${state[fps]} frames/s, tracing ${state[traced]} of ${state[size]} with ${state[bounces]} bounces on the ${state[backend]}"
done
echo "$((($(ticks) - ticks_before) * 10 / (state[frames] - frames_before))) ms of processor time per frame"
stop
