# shellcheck shell=bash
# What the scripts of cross-compiled platforms share. Each sets `toolchain`, an array of CMake's
# options, and works in a folder of the clone, whose dependencies a later run uses again.

# Usage: enter PLATFORM CLONE
enter() {
  cd "${2:?usage: scripts/platforms/$1 CLONE}" || exit
  scripts/install-packages "$1"
  work=$PWD/build-$1
  prefix=$work/prefix
  mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial"
}

# apt-get with lists of its own, so that the host's sources and architectures stay as they are.
# Usage: own_apt deb|deb-src ARCHITECTURE ARGUMENTS...
own_apt() {
  local codename mirror
  codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $codename" |
    sed -n 1p)
  echo "$1 ${mirror:?apt has no source for $codename} $codename main" >"$work/apt/sources.list"
  local options=(-qq -o "Dir::Etc::SourceList=$work/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/apt/lists" -o Dir::State::status=/dev/null
    -o "Dir::Cache=$work/apt" -o "APT::Architecture=$2" -o "APT::Architectures=$2")
  apt-get "${options[@]}" update
  (cd "$work" && apt-get "${options[@]}" "${@:3}")
}

# Usage: cross_build NAME SOURCE OPTIONS...
cross_build() {
  # shellcheck disable=SC2154
  cmake -S "$2" -B "$work/$1" --log-level=WARNING "${toolchain[@]}" \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_MESSAGE=NEVER \
    -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY --no-warn-unused-cli "${@:3}"
  cmake --build "$work/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  cmake --install "$work/$1"
}

# Builds and installs the libraries as a user would, and the tests against those.
build_chase() {
  cross_build chase . -DCHASE_{PROGRAM,MTS,AGENTS}=OFF -DCHASE_WERROR=ON
  cross_build tests tests/cpd/ports -DCMAKE_CXX_FLAGS=-O1
}

# The few that are left out take most of the time, and have nothing of their own for a platform.
# Usage: run_tests SUFFIX EMULATOR...
run_tests() {
  local slow='*AlmostOpen:*WithoutSmallSeparators*:*AnyByteFlipped*:*.NoContentCrashesAQuery'
  GTEST_FILTER=${GTEST_FILTER:--$slow} "${@:2}" "$work/tests/cpd_tests$1" --gtest_brief=1
  "${@:2}" "$work/tests/example/walk$1" maps/rooms.map 0 0 40 25 | grep '^arrived'
}
