#!/usr/bin/env bash
# A signal ends `raycast` while it waits for a pipe, and leaves no file.
#
#     interrupt_test.sh PROGRAM

set -Eeuo pipefail
voxstage=$1
work=$(mktemp -d)
trap 'kill -KILL ${pid:-} 2>/dev/null || true; rm -rf "$work"' EXIT
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"' ERR
cd "$work"
mkfifo rays hits

# start ROWS ARGUMENT...: returns once it has taken nearly all of ROWS rays. The pipe stays open.
start() {
    env --default-signal "$voxstage" raycast builtin:menger --resolution 27 --backend cpu "${@:2}" <rays &
    pid=$!
    exec 3>rays
    awk -v rows="$1" 'BEGIN { while (rows--) print "13.5,0.5,40,0,0,-2" }' >&3
}

# ends_by SIGNAL
ends_by() {
    local status=0
    wait "$pid" || status=$?
    pid=''
    exec 3>&-
    ((status == 128 + $(kill -l "$1")))
    [[ $(ls -A) == $'hits\nrays' ]]
}

# The output is opened after the first batch, of 262,144 rays.
for rows in 10000 300000; do
    start $rows - -o hits.csv
    kill -INT "$pid"
    ends_by INT
done

start 300000 /dev/stdin -o hits.npy
kill -TERM "$pid"
ends_by TERM

# Ctrl-C ends the program that makes the rays too.
start 300000 - -o hits.csv
kill -INT "$pid"
exec 3>&-
ends_by INT

# Nobody reads the hits.
exec 4<>hits
start 300000 - -o hits
kill -INT "$pid"
ends_by INT
