# shellcheck shell=bash
# Sourced by the scripts that set themselves up:
#
#     source "$root/tests/packages.sh"
#     require_packages gcc make cmake "${command_packages[@]}"
#
# Packages go by their Debian names. Missing ones are installed with apt. On other systems, or without the right to
# install, require_packages prints the command to run and fails.

# A package that can be found without a package manager, however it was installed, has a row here. Debian's package
# database answers for the rest.
#
# Debian         how to find it      dnf                   pacman            brew
package_table='
gcc              header:stdio.h      gcc                   gcc               gcc
g++              program:c++         gcc-c++               gcc               gcc
make             program:make        make                  make              make
cmake            program:cmake       cmake                 cmake             cmake
ninja-build      program:ninja       ninja-build           ninja             ninja
git              program:git         git                   git               git
pkg-config       program:pkg-config  pkgconf-pkg-config    pkgconf           pkgconf
libcmocka-dev    module:cmocka       libcmocka-devel       cmocka            cmocka
libjansson-dev   module:jansson      jansson-devel         jansson           jansson
libcsv-dev       header:csv.h        libcsv-devel          libcsv            libcsv
libunistring-dev header:uniconv.h    libunistring-devel    libunistring      libunistring
rapidjson-dev    module:RapidJSON    rapidjson-devel       rapidjson         rapidjson
libsdl2-dev      module:sdl2         SDL2-devel            sdl2              sdl2
libsdl2-ttf-dev  module:SDL2_ttf     SDL2_ttf-devel        sdl2_ttf          sdl2_ttf
libbullet-dev    module:bullet       bullet-devel          bullet            bullet
doxygen          program:doxygen     doxygen               doxygen           doxygen
imagemagick      program:mogrify     ImageMagick           imagemagick       imagemagick
chromium         program:chromium    chromium              chromium          chromium
xvfb             program:Xvfb        xorg-x11-server-Xvfb  xorg-server-xvfb  xorg-server
xdotool          program:xdotool     xdotool               xdotool           xdotool
nodejs           program:node        nodejs                nodejs            node
npm              program:npm         npm                   npm               node
'

# What the cas command and the scene reader need. Without tinyobjloader they only lack meshes, so it is asked for only
# where apt can supply it.
command_packages=(g++ libjansson-dev libcsv-dev libunistring-dev rapidjson-dev)
if command -v apt-get >/dev/null; then
    command_packages+=(libtinyobjloader-dev)
fi

# Prints one column, from 1, of a package's row, or nothing if it has no row.
package_column() {
    awk -v package="$1" -v column="$2" '$1 == package { print $column }' <<<"$package_table"
}

have_package() {
    local probe
    probe=$(package_column "$1" 2)
    case $probe in
    program:*) command -v "${probe#*:}" ;;
    module:*) pkg-config --exists "${probe#*:}" ;;
    header:*) "${CC:-cc}" -E -x c - <<<"#include <${probe#*:}>" ;;
    *) [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1") == installed* ]] ;;
    esac >/dev/null 2>&1
}

# Prints a package manager's command, then the packages under the names in one column of the table.
print_install_command() {
    local command=$1 column=$2 package name
    shift 2
    for package in "$@"; do
        name=$(package_column "$package" "$column")
        command+=" ${name:-$package}"
    done
    printf 'Install them, then run this script again:\n\n    %s\n\n' "$command"
}

print_install_advice() {
    if command -v apt-get >/dev/null; then
        print_install_command "sudo apt-get update && sudo apt-get install" 1 "$@"
    elif command -v dnf >/dev/null; then
        print_install_command "sudo dnf install" 3 "$@"
    elif command -v pacman >/dev/null; then
        print_install_command "sudo pacman -S --needed" 4 "$@"
    elif command -v brew >/dev/null; then
        print_install_command "brew install" 5 "$@"
    else
        echo "Those are Debian's names. Install this system's equivalents, then run this script again."
    fi
}

install_with_apt() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 -o DPkg::Lock::Timeout=600)
    command -v apt-get >/dev/null || return 1
    if ((EUID != 0)); then
        command -v sudo >/dev/null || return 1
        apt=(sudo "${apt[@]}")
    fi
    # Scripts that run side by side take turns.
    apt=(flock "${BASH_SOURCE[0]}" "${apt[@]}")
    echo "Installing them with apt-get."
    # One unreachable source fails the update, but need not stop the installation.
    "${apt[@]}" update || true
    # gcc only recommends the C library's headers.
    "${apt[@]}" install -y --no-install-recommends libc6-dev "$@" >/dev/null
}

require_packages() {
    local missing=() package
    for package in "$@"; do
        have_package "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Missing packages: ${missing[*]}" >&2
    install_with_apt "${missing[@]}" >&2 && return 0
    print_install_advice "${missing[@]}" >&2
    return 1
}

# Debian has no .NET SDK, so one that is missing comes from conda-forge, into build-dotnet/.
require_dotnet() {
    local prefix=$PWD/build-dotnet
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 \
        DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
    [[ ! $(dotnet --version 2>/dev/null) =~ ^([89]|[1-9][0-9])\. ]] || return 0
    if [[ ! -x $prefix/lib/dotnet/dotnet ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "Install the .NET SDK, 8 or later, or micromamba to fetch it. Then run this script again." >&2
            return 1
        fi
        echo "Installing the .NET SDK with micromamba." >&2
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge dotnet-sdk=8.0.408 >&2
    fi
    export DOTNET_ROOT=$prefix/lib/dotnet PATH=$prefix/lib/dotnet:$PATH
}
