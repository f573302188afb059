#!/usr/bin/env bash
# Flies through a scene on $DISPLAY, toggles the backend, opens each panel, and saves screenshots. It also
# makes a stroke and undoes it, and plays the scene if it is animated, or else the one named by $ANIMATION.
#   tour.sh VOXSTAGE SCENE FOLDER [OPTION...]
voxstage=${1:?usage: tour.sh VOXSTAGE SCENE FOLDER [OPTION...]}
source "$(dirname "$0")/drive.sh"
scene=$(absolute "$2")
folder=$3
shift 3
mkdir -p "$folder"

shots=0
snap() {
    await picture=finished 'lanes=current|off'
    echo "$1: $line"
    ((++shots))
    shoot shift+F12 "$folder/$(printf %02d $shots)-$1.png"
    press Escape
}

start "$scene" "$@"
echo "$line"
press Escape
snap start
backend=${state[backend]}
IFS=x read -r width height <<<"${state[size]}"

# How far a held key flies is a matter of time, so this sleep waits for nothing.
xdotool keydown w sleep 0.7 keyup w
drag 1 $((width / 3)) $((height / 2)) $((width / 30)) 0
press F9
snap flown-timeline

if [[ $backend == gpu ]]; then
    press c
    await backend=cpu
    snap cpu
    press c
    await backend=gpu
fi

press F6 k
expect 'compared the schedules'
press Escape
snap engine-compare
press F6 F8 7
snap warp-map-rays
press 6 i
snap steps-map-pixel
press 2 F11 F7 F2 x
snap scene-cutaway
press x F3
snap camera
press F3 F1
snap help
press F4 3 n
snap light-path

press 2 F4 F7
await picture=finished lanes=current
press t
expect 'saved (voxstage-.*csv)'
mv "$work/${BASH_REMATCH[1]}" "$folder/timing.csv"

press f h 0 0 0
await tool=Erase
voxels=${state[voxels]}
drag 1 $((width * 2 / 5)) $((height / 2)) $((width / 5)) $((height / 20))
await edits=unsaved
snap carved
press semicolon semicolon apostrophe
await tool=Fill
drag 1 $((width / 2)) $((height * 2 / 5)) 0 $((height / 5))
await edits=unsaved undoable=2
snap filled
press ctrl+z ctrl+z
await edits=saved "voxels=$voxels"
snap undone
press h

if [[ -n ${ANIMATION-} ]]; then
    open_scene "$(absolute "$ANIMATION")"
    expect 'loaded '
fi
if grep -q 'animation is left out' "$work/log" || ! state_is scene_frames=1; then
    state_is playing=true || press space
    await playing=true 'scene_frame=[1-9].*'
    press space Next
    await playing=false edits=saved
    snap animation
fi
stop
grep '^voxstage:' "$work/log" >"$folder/messages.txt"
