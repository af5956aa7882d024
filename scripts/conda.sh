# shellcheck shell=bash
# Sourced, after common.sh, by the scripts that build with a compiler and libraries from conda-forge.

# conda_toolchain PREFIX PACKAGE... installs the packages in PREFIX if they are not there, with those whose version does
# not matter. It sets `tools`, the folder of CMake, and the `options` with which that finds them all.
conda_toolchain() {
    local prefix=$1 packages=("${@:2}" zstd zlib icu libhwloc nauty pkg-config make)
    if ! grep -sqxF "${packages[*]}" "$prefix/requested"; then
        [[ $(uname -sm) == "Linux x86_64" ]] || fail "conda-forge's toolchain is set up only for Linux on x86-64"
        command -v micromamba >/dev/null || fail "this needs micromamba, to install a toolchain from conda-forge"
        rm -rf "$prefix"
        quietly micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}"
        # conda-forge's nauty comes without one.
        printf '%s\n' "Name: nauty" "Description: Graph automorphisms" "Version: 2" "Libs: -L$prefix/lib -lnauty" \
            "Cflags: -I$prefix/include/nauty" >"$prefix/lib/pkgconfig/nauty.pc"
        echo "${packages[*]}" >"$prefix/requested"
    fi
    # shellcheck disable=SC2034  # for the caller
    {
        tools=$prefix/bin
        options=(-DCMAKE_CXX_COMPILER="$tools/x86_64-conda-linux-gnu-c++" -DCMAKE_PREFIX_PATH="$prefix"
            -DPKG_CONFIG_EXECUTABLE="$tools/pkg-config" -DCMAKE_MAKE_PROGRAM="$tools/make")
    }
}
