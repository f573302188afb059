#!/usr/bin/env bash
# bench_test.sh PROGRAM: checks what voxstage-bench reports, and none of its times.
set -euo pipefail

program=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*"
    exit 1
}

bench() {
    "$program" --backend cpu --quick --threads 1 --size 96x64 --csv out.csv "$@" | tee out.txt
}

# expect_rows METHOD COUNT: it has that many rows, each with the right answer for 99.9% of the rays or pixels.
expect_rows() {
    grep -q "^MISSING $1:" out.txt && return
    [[ $(awk -F, -v method="$1" '$5 == method && $8 < 0.1 && $10 > 0' out.csv | wc -l) == "$2" ]] ||
        fail "$1 does not have $2 good rows"
}

bench --corpus nowhere --resolution 160 --in-flight 1,3
[[ $(head -1 out.csv) == scene,resolution,rays,backend,method,threads,mrays_per_s,differs_pct,in_flight,ms ]] ||
    fail "the columns have changed"
grep -q '^MISSING sponza:' out.txt || fail "a missing scene is not reported"
for method in simd scalar api nanovdb embree; do expect_rows $method 6; done

bench --scene builtin:forest --resolution 32 --rays lit,path --in-flight 2
expect_rows simd 2
grep -q 'scalar.*\(the same picture as\|pixels DIFFER from\) simd' out.txt || fail "pictures are not compared"
