#!/usr/bin/env bash
# Runs the window under a compositor of its own, which has no mouse.
#   wayland_test.sh PROGRAM
voxstage=$1
source "$(dirname "$(realpath "$0")")/drive.sh"

skip() {
    echo "SKIPPED: $1"
    exit 77
}

for tool in sway grim wtype; do command -v $tool >/dev/null || skip "needs $tool"; done
unset DISPLAY
export XDG_RUNTIME_DIR=$work WAYLAND_DISPLAY=wayland-1

printf 'xwayland disable\ndefault_border none\noutput * resolution 320x240 bg #ff0000 solid_color\n' >"$work/sway.conf"
user=()
if ((EUID == 0)); then # sway refuses to run as root.
    chown nobody "$work"
    user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi
WLR_BACKENDS=headless WLR_RENDERER=pixman WLR_LIBINPUT_NO_DEVICES=1 "${user[@]}" sway -c "$work/sway.conf" &>"$work/log" &
server_pid=$!
export SWAYSOCK=$work/sway-ipc.$(stat -c %u "$work").$server_pid.sock
viewer_pid=$server_pid until_true "the compositor" swaymsg -q nop 2>>"$work/log"

save_settings '"panels": []'
view=(view builtin:menger --resolution 27 --backend cpu --shading flat)
if ! "$voxstage" "${view[@]}" --frames 1 &>"$work/log"; then
    ! grep -q 'X11: ' "$work/log" || skip "this GLFW is built for X11 alone"
    fail "the window did not open"
fi

# Beside the sponge, the picture is clear. The window must not be.
is_black() { [[ $(grim -t ppm -g '2,160 1x1' - | tail -c 3 | od -An -tx1) == ' 00 00 00' ]]; }
is_red() { [[ $(grim -t ppm -g '2,160 1x1' - | tail -c 3 | od -An -tx1) == ' ff 00 00' ]]; }
viewer_pid=$server_pid until_true "the desktop" is_red
env --default-signal=INT "$voxstage" "${view[@]}" --frames 1000000 --timing "$work/t.csv" &>"$work/log" &
viewer_pid=$!
until_true "its first picture" grep -q 'running on the' "$work/log"
until_true "an opaque window" is_black

# A window that is out of sight gets no signal to draw, and must not wait for one.
swaymsg -q workspace 2
until_true "the other workspace" is_red
sleep 1
interrupt INT
grep -q ',camera,0,0,trace,cpu,' "$work/t.csv" || fail "no timing was written"

# Once the keyboard last used has gone, a window gets the focus of the other but no layout.
wtype -s 600000 a &
server_pid="$! $server_pid"
has_keyboard() { swaymsg -t get_inputs | grep -q keyboard; }
viewer_pid=$! until_true "a keyboard" has_keyboard
wtype -k F1
"$voxstage" "${view[@]}" --frames 20 &>"$work/log" || fail "the window needs a keyboard layout"
