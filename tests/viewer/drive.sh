# shellcheck shell=bash
# Drives a viewer on $DISPLAY with xdotool. Source it with $voxstage set to the program.
# Nothing here sleeps in the hope that the viewer is done: it waits for what the viewer says.
set -euo pipefail

voxstage=$(realpath "$(command -v "$voxstage")")
patience=${VOXSTAGE_PATIENCE:-120}  # Seconds, for any one thing.
work=$(mktemp -d)
export XDG_CONFIG_HOME=$work/config
viewer_pid=''
server_pid=''

clean_up() {
    for pid in $viewer_pid $server_pid; do kill "$pid" 2>/dev/null && wait "$pid" 2>/dev/null || true; done
    rm -rf "$work"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    [[ ! -e $work/log ]] || tail -n 15 "$work/log" >&2
    exit 1
}

# A display for this script alone.
start_display() {
    mkfifo "$work/display"
    Xvfb -displayfd 3 -screen 0 1920x1080x24 -nolisten tcp -noreset 3>"$work/display" 2>"$work/xvfb.log" &
    server_pid=$!
    read -r number <"$work/display" || fail "Xvfb did not start: $(<"$work/xvfb.log")"
    export DISPLAY=:$number
    unset WAYLAND_DISPLAY
}

# save_settings MEMBERS: the settings that the next viewer starts with.
save_settings() {
    mkdir -p "$XDG_CONFIG_HOME/voxstage"
    echo "{\"version\": 1, $1}" >"$XDG_CONFIG_HOME/voxstage/viewer.json"
}

# until_true WHAT COMMAND...
until_true() {
    local what=$1 deadline=$((SECONDS + patience))
    shift
    until "$@"; do
        kill -0 "$viewer_pid" 2>/dev/null || { "$@" && return; } || fail "the viewer ended before $what"
        ((SECONDS < deadline)) || fail "waited in vain for $what"
        sleep 0.003
    done
}

# Reads on in the viewer's output until a line matches; it is left in $line.
read_until() {
    local part
    while IFS= read -r -u "$log" part; do
        line=$unfinished$part unfinished=''
        [[ ! $line =~ $1 ]] || return 0
    done
    unfinished+=$part
    return 1
}

# expect REGEX: waits for the next line of output that matches.
expect() { until_true "a line like '$1'" read_until "$1"; }

find_window() { window=$(xdotool search --onlyvisible --pid "$viewer_pid" 2>/dev/null); }

# launch ARGUMENTS...: starts `voxstage view` in $start_in, or else $work, and gives it the keyboard.
launch() {
    : >"$work/log"
    # A background job would ignore SIGINT.
    (cd "${start_in:-$work}" && exec env --default-signal=INT "$voxstage" view "$@") >>"$work/log" 2>&1 &
    viewer_pid=$!
    unfinished=''
    exec {log}<"$work/log"
    until_true "its window" find_window
    xdotool windowfocus --sync "$window"
    point 5 200
}

# Likewise, and waits for the first picture.
start() {
    launch "$@"
    expect 'running on the'
}

stop() {
    press ctrl+q
    until_true "its end" has_ended
    wait "$viewer_pid" || fail "the viewer exited with $?"
    viewer_pid=''
}

# interrupt SIGNAL: the viewer must end by it.
interrupt() {
    local status=0
    kill "-$1" "$viewer_pid"
    until_true "its end" has_ended
    wait "$viewer_pid" || status=$?
    viewer_pid=''
    ((status == 128 + $(kill -l "$1"))) || fail "after SIG$1 the viewer exited with $status"
}

has_ended() { ! kill -0 "$viewer_pid" 2>/dev/null; }
press() { xdotool key --delay 4 "$@"; }  # GLFW takes two presses in one millisecond for one.
point() { xdotool mousemove --window "$window" "$1" "$2"; }

# Fills ${state[NAME]} from the line that Ctrl+I prints. All earlier input has taken effect by then.
declare -A state
read_state() {
    press ctrl+i
    expect '^backend='
    state=()
    for pair in $line; do state[${pair%%=*}]=${pair#*=}; done
}

state_is() {
    read_state
    for wanted; do [[ ${state[${wanted%%=*}]-} =~ ^(${wanted#*=})$ ]] || { sleep 0.05; return 1; }; done
}

# await NAME=REGEX...: waits for that state.
await() { until_true "the state $*" state_is "$@"; }

# measure SECONDS: leaves in ${grew[NAME]} how much each of the viewer's running totals grew in that time.
declare -A grew
measure() {
    local name names=(clock_s total_work_s total_samples total_latency_s frames shown counted moves)
    read_state
    for name in "${names[@]}"; do grew[$name]=${state[$name]}; done
    sleep "$1"
    read_state
    for name in "${names[@]}"; do grew[$name]=$(figure %.6f "${state[$name]} - ${grew[$name]}"); done
    [[ ${grew[frames]} != 0.* ]] || fail "no frame was rendered in $1 s"
}

# measure_flight SECONDS: likewise, while the camera moves, slowly so that the scene stays in view.
measure_flight() {
    xdotool click --repeat 20 --delay 1 5 keydown w sleep 0.5
    measure "$1"
    xdotool keyup w
}

# figure FORMAT EXPRESSION
figure() { LC_ALL=C awk "BEGIN { printf \"$1\", ($2) }"; }

title_is() { [[ $(xdotool getwindowname "$window") == "$1" ]]; }

# open_scene PATH: through the dialog.
open_scene() {
    press ctrl+o
    until_true "the dialog" title_is 'Open a scene - voxstage'
    xdotool type --delay 1 "$1"
    press Return
}

# save_scene PATH: in the dialog, which is open or about to be.
save_scene() {
    until_true "the dialog" title_is 'Save the scene - voxstage'
    xdotool type --delay 1 "$1"
    press Return
}

# click X Y
click() {
    point "$1" "$2"
    xdotool click 1
}

# drag BUTTON X Y DX DY
drag() {
    point "$2" "$3"
    xdotool mousedown "$1" mousemove_relative -- "$4" "$5" mouseup "$1"
}

# shoot KEY FILE: F12 saves the picture, shift+F12 the window.
shoot() {
    press "$1"
    expect 'saved (voxstage-.*png)'
    mv "$work/${BASH_REMATCH[1]}" "$2"
}

# A file as a path that holds in $work; builtin:NAME as it is.
absolute() { if [[ $1 == builtin:* ]]; then echo "$1"; else realpath "$1"; fi; }
