#!/usr/bin/env bash
# Uses voxstage from a temporary folder, as someone without the checkout would.
#
#     package_test.sh installed|deb BUILD_FOLDER [CMAKE_FLAG...]
#     package_test.sh fetched [CMAKE_FLAG...]
#
# The flags are for the project that uses the library.

set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
checkout=$(dirname "$(dirname "$here")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"' ERR
set -E

skip() {
    echo "SKIPPED: $1"
    exit 77
}

# One red voxel, as MagicaVoxel saves it.
write_dot() {
    printf 'VOX \x96\0\0\0MAIN\0\0\0\0\x2c\0\0\0' >dot.vox
    printf 'SIZE\x0c\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0' >>dot.vox
    printf 'XYZI\x08\0\0\0\0\0\0\0\1\0\0\0\0\0\0\xd8' >>dot.vox
}

# check_outputs IMAGE TIMING: some rays must have hit the voxel, or there would be no shadow rays.
check_outputs() {
    [[ $(head -c 4 "$1" | tail -c 3) == PNG ]]
    grep -q '^frame,stage,pass,slice,step,where,start_ms,duration_ms,rays_in,rays_out,warp_efficiency' "$2"
    awk -F, '$2 == "shadow" && $5 == "trace" { rays += $9 } END { exit !(rays > 100) }' "$2"
    rm "$1" "$2"
}

check_program() {
    write_dot
    "$1" render dot.vox -o dot.png --size 64x64 --timing dot.csv
    check_outputs dot.png dot.csv
}

# check_examples FOLDER
check_examples() {
    write_dot
    "$1/render" dot.png dot.csv dot.vox
    check_outputs dot.png dot.csv

    # A floor, seen from 1 above it with Y up. Every point must lie on it, and the steepest beam, 22.5 degrees
    # down, reaches it after 1 / sin(22.5) = 2.613, less the thickness of its cells.
    printf 'v -10 5 -10\nv 10 5 -10\nv 10 5 10\nv -10 5 10\nf 1 2 3 4\n' >floor.obj
    "$1/lidar" floor.obj 0 6 0 >scan.ply
    sed '1,/end_header/d' scan.ply | awk '
        $2 < 5 || $2 > 5.01 { astray++ }
        NR == 1 || $4 < nearest { nearest = $4 }
        END { exit !(NR > 40000 && !astray && nearest > 2.58 && nearest < 2.62) }'
}

# completions PREFIX WORD...: what bash offers for the last word.
completions() {
    PATH=$1/bin:$PATH bash -c '
        source /usr/share/bash-completion/bash_completion
        source "$0/share/bash-completion/completions/voxstage"
        COMP_WORDS=(voxstage "$@") COMP_CWORD=$# COMP_LINE="voxstage $*"
        COMP_POINT=${#COMP_LINE}
        _voxstage
        echo "${COMPREPLY[*]}"' "$@"
}

# check_manual PREFIX: the page is sound roff, and has every option that the help has.
check_manual() {
    groff -man -ww -Tascii -P-cbou "$1/share/man/man1/voxstage.1" >manual 2>complaints
    [[ ! -s complaints ]]
    grep -qF 'voxstage raycast SCENE RAYS [OPTION...]' manual
    for command in view render profile convert info raycast; do "$1/bin/voxstage" $command --help; done |
        grep -oE -- '--[a-z-]+' | sort -u >options
    (($(wc -l <options) > 50))
    xargs -I OPTION grep -qE -- '^ +(-., ?)?OPTION( |$)' manual <options
}

installed() {
    cmake --install "$1" --prefix "$work/first" >/dev/null
    mv first prefix # It can be moved.
    check_program prefix/bin/voxstage
    check_manual prefix

    # Nothing that is installed leads back to the checkout or to the CUDA Toolkit.
    local library
    library=$(find prefix -name libvoxstage.so)
    readelf --dynamic prefix/bin/voxstage "$library" | cat - "$(dirname "$library")"/cmake/voxstage/* >links
    [[ -z $(grep -F -e "$checkout" -e "$1" -e libcud -e CUDA:: links || true) ]]
    # The headers need nothing but each other, GLM and the standard library, and only their names are exported.
    [[ -z $(grep -rh '^#include' prefix/include | grep -vE '"voxstage/|<glm/|<[a-z_]+>' || true) ]]
    nm --dynamic --defined-only --demangle "$library" | cut -d ' ' -f 3- | sed -E 's/^[a-z ]+ for //' >exported
    [[ -z $(grep -v '^voxstage::' exported || true) ]]
    sed -E 's/voxstage::(\w+).*/\1/' exported | sort -u | xargs -I NAME grep -rqE 'VOXSTAGE_API .*\bNAME\b' prefix/include

    cmake -S prefix/share/doc/voxstage/examples -B examples -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" \
        -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror' "${@:2}" >/dev/null
    cmake --build examples
    check_examples examples
}

deb() {
    command -v dpkg-shlibdeps desktop-file-validate >/dev/null || skip "this is not a Debian system"
    [[ -z $(readelf --dynamic "$1/bin/voxstage" | sed -n 's/.*RUNPATH.*\[\(.*\)\]/\1/p' | tr : '\n' |
        grep -v '/build/laszip/lib$' || true) ]] ||
        skip "the build uses libraries that are not the system's"
    cpack --config "$1/CPackConfig.cmake" -B . -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd >/dev/null # Quicker than xz.
    dpkg-deb --extract voxstage_*.deb root
    check_program root/usr/bin/voxstage
    [[ -s root/usr/share/man/man1/voxstage.1 ]]

    # Each library that it loads comes from a package that it depends on, or with it.
    dpkg-deb --field voxstage_*.deb Depends | tr , '\n' | awk '{ print $1 }' | xargs dpkg --listfiles >provided
    find root -name 'liblaszip*' >>provided
    find root -name voxstage -path '*/bin/*' -o -name libvoxstage.so | xargs readelf --dynamic |
        sed -nE 's/.*NEEDED.*\[(.*)\]/\1/p' | xargs -I NEEDED grep -qF /NEEDED provided
    grep -q /glm/vec3.hpp provided

    if [[ -f $1/app/viewer/libvoxstage_viewer.a ]]; then
        desktop-file-validate root/usr/share/applications/voxstage.desktop
    fi
    [[ $(completions "$work/root/usr" r) == "render raycast" ]]
    [[ $(completions "$work/root/usr" render dot.vox --shadi) == --shading ]]
    [[ $(completions "$work/root/usr" render --shading p) == "path pass" ]]
    [[ $(completions "$work/root/usr" --backend g) == gpu ]]
    [[ $(completions "$work/root/usr" info builtin:m) == menger ]]
    [[ -z $(completions "$work/root/usr" render -o d) ]]
}

fetched() {
    # A repository of the checkout as it stands, committed or not.
    git init --quiet --initial-branch=main repository
    git -C "$checkout" --git-dir="$work/repository/.git" --work-tree=. add CMakeLists.txt api assets cmake cpu \
        examples gpu include svo
    git -C repository -c user.name=test -c user.email= commit --quiet --no-gpg-sign --message=voxstage
    cmake -S "$here/fetch" -B consumer -G Ninja --log-level=WARNING -DURL="file://$work/repository" "$@"
    cmake --build consumer
    check_examples consumer/examples

    if [[ $* == *-DVOXSTAGE_OPENVDB=OFF* ]]; then
        printf ' BDV' >cloud.vdb # An empty file is refused before its format is looked at.
        consumer/examples/render cloud.png cloud.csv cloud.vdb 2>refusal || true
        grep -q 'cloud.vdb: this build cannot read .vdb files' refusal
    fi
}

[[ $1 == fetched ]] || set -- "$1" "$(realpath "$2")" "${@:3}"
cd "$work"
"$@"
echo "Passed: $1"
