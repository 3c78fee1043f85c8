#!/bin/sh
# Usage: packages.sh check|install PACKAGE:PROBE...
# Finds the Debian packages whose probes fail, and names or installs them.
set -eu

present() {
  case $1 in
    *.h | *.hpp)
      # shellcheck disable=SC2086 # The compiler and its flags are lists of words.
      printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
        ${CXX:-g++} ${CPPFLAGS:-} -E -x c++ - >/dev/null 2>&1
      ;;
    py/*) "${PYTHON:-python3}" -c "import ${1#py/}" 2>/dev/null ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

mode=$1
shift
missing=
for need; do
  present "${need#*:}" || missing="$missing ${need%%:*}"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo="sudo "
if [ "$mode" != install ] || ! command -v apt-get >/dev/null; then
  echo "Missing packages. On Debian or Ubuntu: ${sudo}apt-get install$missing" >&2
  exit 1
fi

echo "Installing missing packages with ${sudo}apt-get:$missing"
# Under make -j several of these can start at once, and apt takes one at a time.
exec 9<"$0"
flock 9
$sudo apt-get update -qq
# shellcheck disable=SC2086 # One word for each package.
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
