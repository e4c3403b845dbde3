# shellcheck shell=bash
# Installs what is missing for a build. The other scripts source this.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

has() { command -v "$1" > /dev/null; }

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs the Debian packages that are absent.
apt_install() {
    local package missing=()
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    echo "installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_build_tools() {
    if has apt-get; then
        apt_install ca-certificates cmake curl g++ libclang-dev make
    elif has dnf; then
        local packages=(clang-devel cmake gcc-c++ libstdc++-static make)
        rpm -q "${packages[@]}" > /dev/null || as_root dnf install -y "${packages[@]}"
    elif has pacman; then
        pacman -Q base-devel clang cmake > /dev/null || as_root pacman -S --needed --noconfirm base-devel clang cmake
    elif has brew; then
        has cmake || brew install cmake
    elif ! has cmake; then
        echo "error: install cmake, libclang and a C++ compiler, then run this again"
        return 1
    fi
    has cargo || PATH=$HOME/.cargo/bin:$PATH
    has cargo || curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
}

# AVX2 is the default. A native build would also turn on AMX, whose kernels crash on some virtual machines.
use_this_cpus_instructions() {
    if grep -qsw avx512bw /proc/cpuinfo; then export GGML_AVX512=${GGML_AVX512:-ON}; fi
    if grep -qsw avx512_vnni /proc/cpuinfo; then export GGML_AVX512_VNNI=${GGML_AVX512_VNNI:-$GGML_AVX512}; fi
}

# Leaves the program's path in `sayso`. Standard input and output stay untouched, for the request.
build_release() {
    install_build_tools < /dev/null >&2
    use_this_cpus_instructions
    local quiet=--quiet
    # shellcheck disable=SC2034
    sayso=$root/target/release/sayso
    [ -x "$sayso" ] || quiet=
    (cd "$root" && cargo build --release --locked --target-dir target --package sayso $quiet < /dev/null >&2)
}
