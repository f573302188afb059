#!/usr/bin/env bash
# Runs the window under a compositor of its own, which has neither a mouse nor a keyboard.
#   wayland_test.sh PROGRAM
voxstage=$1
source "$(dirname "$(realpath "$0")")/drive.sh"

skip() {
    echo "SKIPPED: $1"
    exit 77
}

command -v sway >/dev/null && command -v grim >/dev/null || skip "needs sway and grim"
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
