#!/usr/bin/env bash
# Drives the real window on a display of its own.
#   window_test.sh PROGRAM CASE
if ! command -v Xvfb >/dev/null || ! command -v xdotool >/dev/null; then
    echo "SKIPPED: needs Xvfb and xdotool"
    exit 77
fi
voxstage=$1
here=$(dirname "$(realpath "$0")")
source "$here/drive.sh"

small=(--backend cpu --size 320x240 --spp 2)
sponge=(builtin:menger --resolution 27)

check() { "$@" || fail "not true: $*"; }
holds() { awk "BEGIN { exit !($1) }" || fail "not true: $1"; }
differ() { ! cmp -s "$1" "$2"; }

# wall FILE COLOUR HEIGHT: 9 cells along X, one thick.
wall() {
    for x in {0..8}; do for ((z = 0; z < $3; ++z)); do echo "$x 0 $z $2"; done; done >"$work/new"
    mv "$work/new" "$work/$1"
}

# The width and height in a PNG's header.
png_size() { od -An -j16 -N8 -tu4 --endian=big "$1" | awk '{ print $1 "x" $2 }'; }

case_frames() {
    cd "$work"
    "$voxstage" view "${sponge[@]}" "${small[@]}" --frames 3 --screenshot s.png --timing t.csv --trace t.json
    check test "$(png_size s.png)" = 320x240
    check grep -q '^frame,stage,pass,slice,step,where,start_ms,duration_ms,rays_in,rays_out,warp_eff' t.csv
    check test "$(awk -F, '$5 == "present" { printf "%s ", $1 }' t.csv)" = '0 1 2 '
    check grep -q '^0,camera,0,0,trace,cpu,[^,]*,[^,]*,76800,' t.csv
    check grep -q traceEvents t.json
    check test ! -e config/voxstage/viewer.json

    "$voxstage" view missing.vox --frames 1 2>err && fail "a missing scene opened"
    check grep -q missing.vox err
    DISPLAY='' "$voxstage" view "${sponge[@]}" --frames 1 2>err && fail "a window opened without a display"
    check grep -q 'cannot open a window' err

    signals_leave_the_files
    saving_may_fail
}

signals_leave_the_files() {
    for signal in INT TERM; do
        start "${sponge[@]}" "${small[@]}" --timing $signal.csv --trace $signal.json --screenshot $signal.png
        await picture=finished
        interrupt $signal
        check grep -q '^1,camera,0,0,trace,cpu,' $signal.csv
        check grep -q traceEvents $signal.json
        check test "$(png_size $signal.png)" = 320x240
        check test -s config/voxstage/viewer.json
        rm -r config
    done

    launch builtin:forest --resolution 16384 "${small[@]}" --timing early.csv
    read_state
    interrupt INT
    check grep -q 'no frame has been timed' log
    check test -z "$(find . -name early.csv -o -name '*.part')"
}

# Started from the desktop, it may be unable to write to the working folder or to standard error.
saving_may_fail() {
    mkdir gone
    start_in=gone start "${sponge[@]}" "${small[@]}"
    rmdir gone  # Even root cannot write there now.
    await picture=finished
    press F12
    expect 'voxstage-picture-001.png: cannot write'
    press t
    expect 'voxstage-timing-001.csv: cannot write'
    stop

    "$voxstage" view "${sponge[@]}" "${small[@]}" --frames 2 --screenshot mute.png 2>/dev/full
    check test -s mute.png
}

case_flying() {
    save_settings '"panels": []'
    wall wall.txt ff0000 9
    start wall.txt "${small[@]}" --eye 4.5,-20,4.5 --target 4.5,0,4.5
    press i
    await cell=4,0,4
    press F11
    point 170 120  # A cell is 10.4 pixels wide.
    xdotool click 1
    await cell=5,0,4
    press F11

    press w d e
    read_state
    IFS=, read -r x y z <<<"${state[eye]}"
    holds "$x > 4.5 && $y > -20 && $z > 4.5"
    local eye=${state[eye]} speed=${state[speed]}
    drag 1 100 120 40 0
    await "eye=$eye" 'target=1[01]\..*'  # A third of a radian to the right, 20 cells away.
    xdotool click 4
    read_state
    holds "${state[speed]} > 1.19 * $speed"

    press f o
    read_state
    local target=${state[target]}
    eye=${state[eye]}
    drag 1 100 120 40 10
    await "target=$target" picture=finished traced=320x240
    check test "${state[eye]}" != "$eye"

    # A finished picture takes no more frames, and a window of one pixel does no harm.
    local frames=${state[frames]}
    press F1 Escape
    await "frames=$frames"
    xdotool windowsize "$window" 1 1
    await size=1x1 picture=finished
    xdotool windowsize "$window" 301 203
    await traced=301x203 picture=finished
    stop
}

case_loading() {
    wall a.txt ff0000 2
    wall 'b ##%s.txt' 00ff00 3
    echo 'VOX broken' >"$work/broken.vox"
    start a.txt "${small[@]}"
    await voxels=18

    open_scene "$work/broken.vox"
    expect 'broken.vox: .'
    await voxels=18 picture=finished
    open_scene 'b ##%s.txt'
    expect 'loaded b ##%s.txt: 27 voxels'
    await voxels=27 picture=finished
    local eye=${state[eye]}

    wall 'b ##%s.txt' 00ff00 5
    expect 'reloaded b'
    await voxels=45 "eye=$eye"
    echo nonsense >"$work/b ##%s.txt"
    expect 'b ##%s.txt.*nonsense|b ##%s.txt.*line'
    await voxels=45
    stop

    launch builtin:forest --resolution 16384 "${small[@]}"
    press Escape
    expect 'cancelled loading'
    open_scene a.txt
    expect 'loaded a.txt'
    await voxels=18 picture=finished
    stop
}

case_looks() {
    start "${sponge[@]}" "${small[@]}"
    await shading=lit lanes=off picture=finished
    press slash slash
    await shading=path picture=finished
    shoot F12 "$work/shown.png"
    press ctrl+c
    expect '^voxstage render (.*)'
    (cd "$work" && eval "\"\$voxstage\" render ${BASH_REMATCH[1]} --backend cpu")
    check cmp "$work/shown.png" "$work/picture.png"
    stop
}

case_world() {
    # MCEdit's format, with one block of stone.
    printf '\n\0\0\2\0\5Width\0\1\2\0\6Height\0\1\2\0\6Length\0\1\7\0\6Blocks\0\0\0\1\1\7\0\4Data\0\0\0\1\0\0' >"$work/a.schematic"
    start a.schematic "${small[@]}" --block-cells 16 --source-space --eye 0.5,0.5,-3 --target 0.5,0.5,0
    point 160 120
    await block=stone
    press ctrl+g
    sleep 0.5 # The field takes the keyboard when it is first drawn.
    xdotool type --delay 4 '10 64 -20'
    press Return
    await position=10.5,64,-19.5
    stop
}

case_pictures() {
    start "${sponge[@]}" "${small[@]}"
    await picture=finished
    shoot F12 "$work/before.png"

    # The copied command renders the very picture that the window shows.
    press w x equal period u
    await picture=finished
    shoot F12 "$work/shown.png"
    press ctrl+c
    expect '^voxstage render (.*)'
    (cd "$work" && eval "\"\$voxstage\" render ${BASH_REMATCH[1]} --backend cpu")
    check cmp "$work/shown.png" "$work/picture.png"
    check differ "$work/shown.png" "$work/before.png"

    press r a r
    expect 'saved (voxstage-path.*json)'
    (cd "$work" && "$voxstage" render "${sponge[@]}" --size 8x8 --backend cpu --path "${BASH_REMATCH[1]}" \
        --frames 0:1 -o f.png)
    check test -s "$work/f_0001.png"

    press t F9 shift+t
    expect 'saved voxstage-timing-001.json'
    check grep -q ',shadow,0,0,trace,cpu,' "$work/voxstage-timing-001.csv"
    check grep -q builtin:menger "$work/voxstage-timing-001.json"

    local key=0
    for shading in flat lit path normal depth steps warp pass; do
        press $((++key))
        await shading=$shading picture=finished
    done
    press 1 F7 g k
    expect 'compared the schedules'
    for panel in F2 F3 F4 F6 F8 F9 F10 F11; do
        press $panel
        await schedule=device picture=finished lanes=current
    done
    stop
}

case_settings() {
    start "${sponge[@]}" "${small[@]}"
    press w w
    read_state
    local eye=${state[eye]}
    press 4 b F7
    stop

    start "${sponge[@]}" --backend cpu
    await shading=normal size=320x240 lanes=current
    check test "${state[eye]}" != "$eye"
    for _ in 1 2 3 4 5 6; do  # Past the scene's own cameras.
        press v
        ! state_is "eye=$eye" || break
    done
    check test "${state[eye]}" = "$eye"
    stop

    start "${sponge[@]}" --backend cpu --shading flat
    await shading=flat
    stop

    echo '{"version": 1, "vsy' >"$work/damaged"
    cp "$work/damaged" "$XDG_CONFIG_HOME/voxstage/viewer.json"
    launch "${sponge[@]}" "${small[@]}"
    expect 'settings are neither used nor saved: .*viewer.json'
    stop
    check cmp "$work/damaged" "$XDG_CONFIG_HOME/voxstage/viewer.json"
}

case_keyboard() {
    wall wall.txt ff0000 9
    local view=(wall.txt "${small[@]}" --eye 4.5,-20,4.5 --target 4.5,0,4.5 --shading lit)
    for layout in us=WASDQE fr=ZQSDAE ru=WASDQE; do
        xdotool key shift # X gives xdotool's keyboard a layout of its own at its first key.
        setxkbmap "${layout%=*}"
        start "${view[@]}"
        xdotool key ctrl+31 # By its place, since a Russian keyboard has no I.
        expect "flight_keys=${layout#*=} "
        interrupt TERM
    done

    setxkbmap fr
    start "${view[@]}"
    press z
    await 'eye=4.50*,-1[0-9]\..*,4.50*'
    press ampersand
    await shading=flat
    press 4 ctrl+a # The digit takes Shift, and A is where a US keyboard has Q.
    await shading=normal
    press h Tab
    await tool=Erase
    click 160 120
    await edits=unsaved
    press ctrl+z # By its letter, although it lies where a key flies.
    await edits=saved voxels=81
    stop
}

# A folder and a scene named in Latin-1, as on a disk from an old system.
case_names() {
    local folder=$work/$'ch\xE2teau' name=$'caf\xE9.txt'
    export LC_ALL=C
    mkdir "$folder"
    wall a.txt ff0000 2
    mv "$work/a.txt" "$folder/$name"
    start "$folder/$name" "${small[@]}"
    until_true "its title" title_is 'caf\xE9.txt - voxstage (CPU)'
    press w w b
    read_state
    local eye=${state[eye]}
    press ctrl+c
    expect '^voxstage render (.*)'
    (cd "$work" && eval "\"\$voxstage\" render ${BASH_REMATCH[1]} --backend cpu")
    stop

    start "${sponge[@]}" "${small[@]}"
    open_scene "$work"'/ch\xE2teau/caf\xE9.txt'
    expect 'loaded caf.\.txt: 18 voxels'
    check state_is voxels=18
    check test "${state[eye]}" != "$eye"
    press v
    await "eye=$eye"
    stop
    check test "$(grep -c 'teau/caf' "$XDG_CONFIG_HOME/voxstage/viewer.json")" = 2 # One recent file, with views.
}

# The wall from the front: a cell is 10.4 pixels wide, and 4,0,4 is in the middle, clear of the panel.
wall_view=(--backend cpu --size 800x240 --spp 1 --shading flat --eye 4.5,-20,4.5 --target 4.5,0,4.5)
x_of() { echo $((400 + ($1 - 4) * 104 / 10)); }

# The voxels of a .txt, without its comments.
voxels_of() { grep -v '^#' "$work/$1" | sort; }

case_editing() {
    wall wall.txt 00ff00 9
    start wall.txt "${wall_view[@]}"
    press h 9 b
    await tool=Erase radius=0.5 edits=saved picture=finished

    # One drag takes the cells that it passes, and is one step. Holding still digs no further.
    drag 1 "$(x_of 2)" 120 42 0
    await voxels=76 undoable=1 edits=unsaved edits_shown=1
    until_true "its title" title_is '*wall.txt - voxstage (CPU)'
    press ctrl+c
    expect 'no command can render edits'
    press ctrl+z
    await voxels=81 edits=saved
    press ctrl+y
    await voxels=76 picture=finished

    # A fill in front of the wall moves the box's corner. The eye, the view and the cutaway go with it.
    press semicolon semicolon
    await tool=Fill
    point "$(x_of 8)" 120
    xdotool mousedown 1
    await voxels=77 eye=4.5,-19,4.5 picture=finished
    await voxels=77 edits=unsaved
    xdotool mouseup 1
    press w v
    await voxels=77 eye=4.5,-19,4.5
    press ctrl+z
    await voxels=76 eye=4.5,-20,4.5
    press ctrl+shift+z
    await voxels=77 colour=e6503c

    point "$(x_of 0)" 120
    xdotool keydown ctrl click 1 click 4 keyup ctrl
    await colour=00ff00 radius=1 voxels=77

    press ctrl+s
    save_scene carved
    expect 'saved carved.svo: 77 voxels'
    await edits=saved undoable=2 picture=finished
    "$voxstage" convert "$work/carved.svo" "$work/carved.txt"
    { awk '!($3 == 4 && $1 >= 2 && $1 <= 6) { print $1, 1, $3, $4 }' "$work/wall.txt"; echo 8 0 4 e6503c; } |
        sort >"$work/expected"
    check diff "$work/expected" <(voxels_of carved.txt)
    shoot F12 "$work/shown.png"
    press ctrl+c
    expect '^voxstage render (carved.svo .*)'
    (cd "$work" && eval "\"\$voxstage\" render ${BASH_REMATCH[1]} --backend cpu")
    check cmp "$work/shown.png" "$work/picture.png"
    stop

    # Each file has the view in its own cells, and the brush is not out when the viewer starts.
    for file in wall.txt=-20 carved.svo=-19; do
        start "${file%=*}" "${small[@]}"
        press v
        await "eye=4.5,${file#*=},4.5" tool=
        interrupt TERM
    done
}

carve_one() {
    read_state
    local voxels=${state[voxels]}
    click "$(x_of "$1")" 120
    await voxels=$((voxels - 1)) edits=unsaved
}

case_questions() {
    wall a.txt ff0000 9
    wall b.txt ff0000 2
    start a.txt "${wall_view[@]}"
    press h 9
    carve_one 1

    for key in ctrl+q F5; do
        press $key
        expect 'Save the edits to a.txt before'
        click "$(x_of 7)" 20  # Nothing is edited meanwhile.
        press Escape
    done
    open_scene b.txt
    expect 'before opening another scene'
    press Return  # A save that fails goes no further.
    save_scene nowhere/c.svo
    expect 'not saved: nowhere/c.svo'
    await voxels=80 edits=unsaved scene=a.txt

    # Saving over the open file asks once, and keeps the history.
    press ctrl+s
    save_scene a.txt
    until_true "the question" title_is 'Replace a file - voxstage'
    check test "$(voxels_of a.txt | wc -l)" = 81
    press Return
    expect 'saved a.txt: 80 voxels'
    carve_one 2
    check test "$(voxels_of a.txt | wc -l)" = 80

    wall a.txt ff0000 8
    expect 'a.txt has changed on disk'
    check test "$(grep -c 'changed on disk\|reloaded' "$work/log")" = 1
    press Escape ctrl+z
    await voxels=80 undoable=1 edits=unsaved
    wall a.txt ff0000 7
    expect 'a.txt has changed on disk'
    press ctrl+d
    await voxels=63 undoable=0 edits=saved

    carve_one 3
    press ctrl+q Return
    save_scene c.txt
    until_true "its end" has_ended
    check test "$(voxels_of c.txt | wc -l)" = 62

    start a.txt "${wall_view[@]}"
    press h 9
    carve_one 1
    press ctrl+q
    expect 'before quitting'
    interrupt INT
}

# Three frames in a model of 4 cubed cells. Frame N has a row of N + 1 voxels, which starts at X = 2 - N.
write_animation() {
    words() { for n; do printf "\\x$(printf %02x "$n")\\0\\0\\0"; done; }
    {
        printf PACK && words 4 0 3
        for frame in 0 1 2; do
            printf SIZE && words 12 0 4 4 4
            printf XYZI && words $((8 + 4 * frame)) 0 $((frame + 1))
            for ((x = 2 - frame; x <= 2; ++x)); do printf "\\x0$x\\0\\0\\x05"; done
        done
    } >"$work/chunks"
    { printf 'VOX ' && words 150 && printf MAIN && words 0 "$(wc -c <"$work/chunks")" && cat "$work/chunks"; } >"$work/$1"
}

case_animation() {
    write_animation row.vox
    start row.vox "${wall_view[@]:0:8}" --eye 0.5,-20,0.5 --target 0.5,0,0.5
    await scene_frames=1 voxels=1
    press b space
    await scene_frames=3 playing=true eye=2.5,-20,0.5
    await scene_frame=2
    press space
    await playing=false edits=saved
    until state_is scene_frame=0 edits=saved; do press Next; await edits=saved; done
    press Prior
    await scene_frame=2 voxels=3 picture=finished
    shoot F12 "$work/shown.png"
    press ctrl+c
    expect '^voxstage render (.*--scene-frame 2.*)'
    (cd "$work" && eval "\"\$voxstage\" render ${BASH_REMATCH[1]} --backend cpu")
    check cmp "$work/shown.png" "$work/picture.png"

    # An edit changes the shown frame, and undoing it goes back to that frame.
    press h 9
    carve_one 3
    press Prior
    await scene_frame=1 voxels=2
    press ctrl+z
    await scene_frame=2 voxels=3 edits=saved
    stop

    start row.vox "${small[@]}" --animate
    press v
    await playing=true eye=2.5,-20,0.5
    stop
    start row.vox "${small[@]}" --scene-frame 1
    await playing=false scene_frame=1 scene_frames=3
    stop
}

# The rest run on the stand-in, whose pictures are the CPU's to the bit.
same_on_both() {
    await backend=gpu "path=$1" picture=finished
    shoot F12 "$work/gpu.png"
    press c
    await backend=cpu picture=finished
    shoot F12 "$work/cpu.png"
    check cmp "$work/gpu.png" "$work/cpu.png"
    press c
}

case_interop() {
    start builtin:menger 160 120
    check grep -q 'through interop' <<<"$line"
    same_on_both interop
    xdotool windowsize "$window" 333 251
    await size=333x251
    press a F9
    same_on_both interop

    press h Tab f 0 0 0 0
    await tool=Erase
    drag 1 150 125 40 0
    await edits=unsaved
    same_on_both interop
    press ctrl+z Tab F7

    press 4
    expect 'cannot render: the stand-in has no normals'
    await backend=gpu shading=normal picture=stale
    check test "$(grep -c 'cannot render' "$work/log")" = 1

    press 5
    expect 'GPU failed, so the CPU takes over: out of memory'
    await backend=cpu shading=depth picture=finished
    press 2 c F8
    same_on_both interop
    await lanes=current efficiency=0.700 'uncompacted=0.[1-5].*'
    stop
}

case_copying() {
    start builtin:menger 160 120 2 no-interop
    check grep -q 'copying through the host: the stand-in shares nothing' <<<"$line"
    same_on_both copy
    stop
}

# However the samples are grouped, and whichever buffer ends up with the picture, it is the same.
case_ring() {
    save_settings '"panels": [], "vsync": false'
    start builtin:menger 48 32 101
    await picture=finished samples=101
    check grep -q 'has written 3 buffers' "$work/log"
    for size in 64x40 33x21 80x48; do
        xdotool windowsize "$window" "${size%x*}" "${size#*x}" key a
        await size=$size traced=$size
        same_on_both interop
    done
    stop
}

# The worst case: a move comes just after a frame has begun without it.
case_latency() {
    save_settings '"panels": [], "vsync": false'
    start builtin:menger 160 120 1
    await picture=finished moves=0
    local shown=${state[shown]}
    touch "$work/hold"
    press period
    expect 'is held'
    press w
    await "shown=$shown" picture=stale  # The window answers while the GPU is at work.
    press d
    read_state
    press e
    read_state
    touch "$work/go"
    await shown=$((shown + 1)) picture=stale moves=0
    rm "$work/hold"
    await shown=$((shown + 2)) picture=finished latency_frames=2  # All three moves, in one frame.
    holds "${state[moves]} >= 3"
    stop
}

case_soak() {
    "$here/soak.sh" "$voxstage" 20 builtin:menger 320 200
}

start_display
"case_$2"
