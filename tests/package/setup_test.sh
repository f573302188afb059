#!/usr/bin/env bash
# Sets up a build on machines unlike this one. The scripts run in a copy, among stand-ins for apt and nvcc.
#
#     setup_test.sh CASE BUILD_FOLDER

set -Eeuo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"; cat "$work/said"' ERR
cd "$work"
cp -r "$checkout/scripts" "$checkout/cmake" .
printf '[a]\npresent\nabsent\nunheard-of\n[b]\nunwanted\n' >scripts/packages.txt
mkdir bin
for tool in awk bash cksum dirname env fold grep head mkdir nproc realpath sed sleep sort tr; do
    ln -s "$(command -v $tool)" bin/
done

# stand_in NAME BODY
stand_in() {
    printf '#!%s\n%s\n' "$BASH" "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# call FUNCTION ARGUMENT...: of common.sh, with no other programs than those in bin/.
call() { env -i PATH="$work/bin" bash -c 'source scripts/common.sh; "$@"' - "$@" 2>said; }

apt_lock() {
    stand_in sudo 'exec "$@"'
    stand_in dpkg-query 'echo installed present; echo config-files absent'
    stand_in apt-cache 'printf "%s\n" present absent unwanted'
    stand_in apt-get '
        [[ -e tried-$1 ]] || { : >"tried-$1"; echo "E: Could not get lock /a/lock. It is held by 7" >&2; exit 100; }
        echo "$1 ${*: -1}" >>calls'
    call install_packages a
    [[ $(<calls) == $'update -qq\ninstall absent' ]]
    [[ $(grep -c 'Waiting .* held by 7' said) == 2 ]]
    grep -A1 'does not have' said | grep -qx ' *unheard-of'

    stand_in apt-get 'echo "E: No space left" >&2; exit 100'
    if call install_packages a; then false; fi
    grep -q 'No space left' said
}

no_apt() {
    call install_packages a
    grep -q 'no apt here' said
    grep -qx ' *present absent unheard-of' said
}

nvcc() {
    stand_in nvcc '[[ $* == --version || $* == *" -E "* ]] || { echo "chrono(9): error: too new" >&2; exit 1; }'
    if call nvcc_works nvcc; then false; fi
    grep -q 'nvcc cannot build voxstage: chrono(9): error: too new' said

    stand_in nvcc 'case $* in --version) ;; --list-gpu-code) printf "sm_%s\n" 75 86 90 ;; *) echo >>built ;; esac'
    [[ $(call find_nvcc) == "$work/bin/nvcc" && $(call find_nvcc) == "$work/bin/nvcc" ]]
    [[ $(wc -l <built) == 1 ]]

    stand_in nvidia-smi 'printf "%s\n" 9.0 6.1 8.6 8.6'
    [[ $(call cuda_architectures nvcc) == "86;90" ]]
    stand_in nvidia-smi 'printf "%s\n" 8.6 12.0'
    [[ $(call cuda_architectures nvcc) == "75-virtual;90-real" ]]
}

missing_libraries() {
    local hidden=()
    for package in OpenVDB OpenEXR hwy glfw3 embree Catch2; do hidden+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON"); done
    cmake -S "$checkout" -B build -G Ninja -DVOXSTAGE_CUDA=OFF "${hidden[@]}" &>said
    for report in 'OpenVDB.*read .vdb' 'OpenEXR.*write .exr' 'Highway.*slower' 'GLFW.*no window' 'Embree' 'Catch2.*no tests'; do
        grep -q "^Not found: .*$report" build/missing.txt
    done
    grep -q 'Not found: Highway' said
    grep -q without_viewer.cpp -r build/app --include='*.cxx'
    [[ -z $(grep -E 'lib(openvdb|OpenEXR|hwy|glfw|embree)' build/build.ninja || true) ]]
}

# Whichever processor -march names, the vector code for it is kept.
processors() {
    local compile
    compile=$(sed -nE 's|^ *"command": "(.*) -o .*/simd/vector_targets.cpp",$|\1|p' "$1/compile_commands.json")
    for pair in x86-64-v3=N_AVX2 znver3=N_AVX2 skylake-avx512=N_AVX3 sapphirerapids=N_AVX3; do
        eval "$compile" -march=${pair%=*} -E "$checkout/cpu/simd/vector_targets.cpp" >preprocessed 2>said
        grep -q "${pair#*=}::trace_scalar" preprocessed
    done
}

"$@"
echo "Passed: $1"
