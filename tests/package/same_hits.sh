#!/usr/bin/env bash
# Two builds, such as one with -march=native, must give the same hits to the bit.
#
#     same_hits.sh PROGRAM OTHER_PROGRAM

set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Scattered rays, which are traced in a pool, and a fan of them, which is traced in packets.
awk 'BEGIN { srand(1)
             for (i = 0; i < 20000; ++i) print 81 * rand(), 81 * rand(), 81 * rand(), rand() - .5, rand() - .5, rand() - .5
             for (i = 0; i < 20000; ++i) print 40, -60, 50, (i % 200 - 100) / 200, 1, (int(i / 200) - 60) / 100 }' >"$work/rays"
for scene in menger forest; do
    "$1" raycast builtin:$scene --resolution 81 "$work/rays" --backend cpu -o "$work/first.csv"
    "$2" raycast builtin:$scene --resolution 81 "$work/rays" --backend cpu -o "$work/second.csv"
    (($(grep -c '^1,' "$work/first.csv") > 2000))
    cmp "$work/first.csv" "$work/second.csv"
done
