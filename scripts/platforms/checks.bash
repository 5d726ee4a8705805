# What the checks in this folder share.

fail() {
  echo "${0##*/}: $1" >&2
  exit 1
}

# Takes a program, and writes arena.map and its database in the current folder.
builds_and_chases() {
  "$1" generate map rooms --width 64 --height 64 -o arena.map
  "$1" build arena.map -o arena.cpd
  "$1" run arena.map --cpd arena.cpd --hunters mtscopa --limits none --instances 3 --csv runs.csv
  [[ $(grep -c ',captured,1,' runs.csv) == 3 ]] || fail "$1 did not catch every prey"
}

# Takes the arguments of `micromamba create`. `in_environment COMMAND` then runs there.
make_environment() {
  command -v micromamba >/dev/null || fail "this check needs micromamba"
  environment=$PWD/build-environment
  micromamba create --yes --quiet --prefix "$environment" --override-channels \
    --channel conda-forge "$@"
}

in_environment() {
  micromamba run --prefix "$environment" "$@"
}
