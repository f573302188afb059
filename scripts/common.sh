# What the scripts share. All that it prints goes to standard error, which leaves the output to the program.
# shellcheck shell=bash

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# install_packages GROUP...: installs what is missing from those groups of packages.txt.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here, so scripts/packages.txt is taken to be installed." >&2
        return
    fi
    local wanted installed missing sudo=()
    wanted=$(awk -v groups=" $* " '/^\[/ { on = index(groups, " " substr($0, 2, length - 2) " "); next }
                                   on && /^[^#]/' "$root/scripts/packages.txt")
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    mapfile -t missing < <(grep -vxF "$installed" <<<"$wanted")
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    # One unreachable source need not stop the installation.
    "${sudo[@]}" apt-get update -qq </dev/null >&2 || true
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

# nvcc_accepts NVCC [FLAG...]: whether it works with C++20, this machine's g++ and those flags.
nvcc_accepts() {
    "$@" -std=c++20 -x cu -E /dev/null -o /dev/null 2>/dev/null
}

# Prints the first nvcc that works, if there is one.
find_nvcc() {
    local nvcc
    for nvcc in "${CUDACXX:-}" nvcc /usr/local/cuda/bin/nvcc /usr/local/cuda-*/bin/nvcc /opt/cuda/bin/nvcc; do
        if nvcc=$(command -v "$nvcc") && nvcc_accepts "$nvcc"; then
            echo "$nvcc"
            return
        fi
    done
}

# cuda_architectures NVCC: each one costs a compilation of every kernel, so build for the cards that are here.
cuda_architectures() {
    local cards
    cards=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . |
        awk '$1 >= 75' | sort -un) || cards= # The kernels need Turing; an older card leaves the work to the CPU.
    if [[ -n ${CUDAARCHS:-} ]]; then
        echo "$CUDAARCHS"
    elif [[ -n $cards ]] && nvcc_accepts "$1" "-arch=sm_$(head -1 <<<"$cards")" &&
        nvcc_accepts "$1" "-arch=sm_$(tail -1 <<<"$cards")"; then
        paste -sd ';' <<<"$cards"
    else
        echo "75-virtual;90-real" # The driver compiles the first for any card from Turing on.
    fi
}

warn_of_unused_gpu() {
    [[ -e /proc/driver/nvidia ]] || nvidia-smi -L &>/dev/null || return 0
    cat >&2 <<'END'

********************************************************************************************
  This machine has an NVIDIA driver but no usable nvcc, so voxstage will run ON THE CPU ONLY.
  It needs the CUDA Toolkit 12 or later, in a release that accepts this machine's g++:
      https://developer.nvidia.com/cuda-downloads
  Install it, or set CUDACXX to its nvcc, and run this script again.
********************************************************************************************

END
}

# configure [CMAKE_FLAG...]: sets up build/ for the nvcc and the cards that are here today.
configure() {
    local nvcc cuda=(-DVOXSTAGE_CUDA=OFF) stamp=$root/build/configured-with
    nvcc=$(find_nvcc)
    if [[ -n $nvcc ]]; then
        cuda=(-DVOXSTAGE_CUDA=ON "-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_ARCHITECTURES=$(cuda_architectures "$nvcc")")
    fi
    local toolkit fresh=()
    toolkit="nvcc: $nvcc $(realpath -q "$nvcc" || true)"
    # CMake keeps the first compiler that it finds for good.
    [[ -f $stamp && $(head -1 "$stamp") == "$toolkit" ]] || fresh=(--fresh)
    if [[ ! -f $root/build/build.ninja || ! -f $stamp || $(<"$stamp") != "$toolkit"$'\n'"${cuda[*]} $*" ]]; then
        rm -f "$stamp"
        cmake -S "$root" --preset release --log-level=WARNING "${fresh[@]}" "${cuda[@]}" "$@" </dev/null >&2
        printf '%s\n%s\n' "$toolkit" "${cuda[*]} $*" >"$stamp"
    fi
}

# build TARGET...: ends with the warning, if one is due, so that it does not scroll away.
build() {
    ninja -C "$root/build" -j "$jobs" "$@" </dev/null >&2
    grep -q VOXSTAGE_CUDA=ON "$root/build/configured-with" || warn_of_unused_gpu
}
