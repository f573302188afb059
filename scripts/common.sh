# What the scripts share. All that it prints goes to standard error, which leaves the output to the program.
# shellcheck shell=bash

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/build/venv
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# apt_get ARGUMENT...: as root, once no other program holds a lock. apt's own option waits for only one of its three.
apt_get() {
    local sudo=() errors said=''
    ((EUID == 0)) || sudo=(sudo)
    until errors=$("${sudo[@]}" env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get "$@" </dev/null 2>&1 >&3); do
        if [[ $errors != *"Could not get lock"* ]]; then
            echo "$errors" >&2
            return 1
        fi
        [[ -n $said ]] || echo "Waiting for another program to finish with apt: $(grep -m1 'get lock' <<<"$errors")" >&2
        said=yes
        sleep 1
    done
} 3>&2

# list_packages TITLE PACKAGE...
list_packages() {
    echo "$1"
    echo "${*:2}" | fold --spaces --width=96 | sed 's/^/    /'
} >&2

# install_packages GROUP...: installs what is missing from those groups of packages.txt. It lists what it has no way
# to install, and leaves it to CMake to say whether the build can do without.
install_packages() {
    local wanted missing known unknown
    mapfile -t wanted < <(awk -v groups=" $* " '/^\[/ { on = index(groups, " " substr($0, 2, length - 2) " "); next }
                                                on && /^[^#]/' "$root/scripts/packages.txt")
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        [[ -f $root/build/configured-with ]] ||
            list_packages "There is no apt here. Install your system's equivalents of these Debian packages:" "${wanted[@]}"
        return 0
    fi
    mapfile -t missing < <(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' |
        sed -n 's/^installed //p' | lacking "${wanted[@]}")
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        list_packages "There is no sudo here. Have an administrator install:" "${missing[@]}"
        return 0
    fi

    apt_get update -qq || true # One unreachable source need not stop the installation.
    mapfile -t unknown < <(apt-cache pkgnames | lacking "${missing[@]}")
    mapfile -t known < <(printf '%s\n' "${unknown[@]}" | lacking "${missing[@]}")
    ((${#unknown[@]} == 0)) || list_packages "This system's apt does not have:" "${unknown[@]}"
    ((${#known[@]} > 0)) || return 0
    list_packages "Installing:" "${known[@]}"
    apt_get install -qq --yes --no-install-recommends "${known[@]}"
}

# lacking WORD...: prints those that are not a line of standard input.
lacking() {
    grep -vxFf - <(printf '%s\n' "$@") || true
}

# nvcc_works NVCC: whether it builds cmake/probe.cu. That takes seconds, so a success is remembered.
nvcc_works() {
    local host=${CUDAHOSTCXX:-g++} stamp=$root/build/nvcc-probed tried errors
    tried="$1 $("$1" --version 2>&1) $("$host" --version 2>&1) $(cksum <"$root/cmake/probe.cu")" || true
    [[ ! -f $stamp || $(<"$stamp") != "$tried" ]] || return 0
    mkdir -p "$root/build"
    # shellcheck disable=SC2086 # CUDAFLAGS is a list, as it is for CMake.
    if ! errors=$("$1" ${CUDAHOSTCXX:+-ccbin "$host"} ${CUDAFLAGS:-} -std=c++20 --expt-relaxed-constexpr -arch=sm_75 \
        "$root/cmake/probe.cu" -o "$root/build/cuda-probe" 2>&1); then
        echo "$1 cannot build voxstage: $(grep -m1 -E 'error|fatal|cannot' <<<"$errors" || head -1 <<<"$errors")" >&2
        return 1
    fi
    echo "$tried" >"$stamp"
}

# Prints the first nvcc that works, if there is one.
find_nvcc() {
    local nvcc
    local -A tried
    for nvcc in "${CUDACXX:-}" nvcc /usr/local/cuda/bin/nvcc /usr/local/cuda-*/bin/nvcc /opt/cuda/bin/nvcc; do
        nvcc=$(command -v "$nvcc") && [[ -z ${tried[$(realpath "$nvcc")]:-} ]] || continue
        tried[$(realpath "$nvcc")]=yes
        if nvcc_works "$nvcc"; then
            echo "$nvcc"
            return
        fi
    done
}

# cuda_architectures NVCC: each one costs a compilation of every kernel, so build for the cards that are here.
cuda_architectures() {
    local cards
    # The kernels need Turing; an older card leaves the work to the CPU.
    mapfile -t cards < <(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . |
        awk '$1 + 0 >= 75' | sort -un)
    if [[ -n ${CUDAARCHS:-} ]]; then
        echo "$CUDAARCHS"
    elif [[ ${#cards[@]} -gt 0 && -z $("$1" --list-gpu-code | sed 's/^sm_//' | lacking "${cards[@]}") ]]; then
        tr ' ' ';' <<<"${cards[*]}"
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

# has_laszip: installs it if it can. Debian has it from release 13 on; for others, conda-forge has.
has_laszip() {
    local folder=$root/build/laszip
    [[ ! -e /usr/include/laszip && ! -e $folder/include/laszip ]] || return 0
    if [[ -n $(apt-cache pkgnames liblaszip-dev 2>/dev/null) ]]; then
        install_packages laz
    elif command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --no-deps --prefix "$folder" --channel conda-forge laszip </dev/null >&2
    fi
    [[ -e /usr/include/laszip || -e $folder/include/laszip ]]
}

# configure [CMAKE_FLAG...]: sets up build/ for the nvcc and the cards that are here today.
configure() {
    local nvcc cuda=(-DVOXSTAGE_CUDA=OFF) stamp=$root/build/configured-with
    nvcc=$(find_nvcc)
    if [[ -n $nvcc ]]; then
        cuda=(-DVOXSTAGE_CUDA=ON "-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_ARCHITECTURES=$(cuda_architectures "$nvcc")")
    fi
    if has_laszip; then set -- -DVOXSTAGE_LASZIP=ON "$@"; else set -- -DVOXSTAGE_LASZIP=OFF "$@"; fi
    local toolkit fresh=()
    toolkit="nvcc: $nvcc $(realpath -q "$nvcc" || true)${CUDAHOSTCXX:+ with $CUDAHOSTCXX}"
    # CMake keeps the first compiler that it finds for good.
    [[ -f $stamp && $(head -1 "$stamp") == "$toolkit" ]] || fresh=(--fresh)
    # A library that was missing may have been installed since.
    if [[ ! -f $root/build/build.ninja || -f $root/build/missing.txt || ! -f $stamp ||
        $(<"$stamp") != "$toolkit"$'\n'"${cuda[*]} $*" ]]; then
        rm -f "$stamp"
        cmake -S "$root" --preset release --log-level=WARNING "${fresh[@]}" "${cuda[@]}" "$@" </dev/null >&2
        printf '%s\n%s\n' "$toolkit" "${cuda[*]} $*" >"$stamp"
    fi
}

# Fills build/venv with what the Python module needs to be built, tested and checked.
install_python_tools() {
    local wanted=$root/tests/python/requirements.txt
    if cmp -s "$wanted" "$venv/requirements.txt"; then return; fi
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted" </dev/null >&2
    cp "$wanted" "$venv/requirements.txt"
}

# configure_everything [CMAKE_FLAG...]
configure_everything() {
    install_python_tools
    configure -DVOXSTAGE_TESTS=ON -DVOXSTAGE_BENCH=ON -DVOXSTAGE_PYTHON=ON "-DPython_EXECUTABLE=$venv/bin/python" "$@"
}

# build TARGET...: ends with the warning, if one is due, so that it does not scroll away.
build() {
    ninja -C "$root/build" -j "$jobs" "$@" </dev/null >&2
    grep -q VOXSTAGE_CUDA=ON "$root/build/configured-with" || warn_of_unused_gpu
}
