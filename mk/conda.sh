#!/bin/sh
# Usage: conda.sh DIRECTORY PACKAGE:COMMAND...
# Installs from conda-forge, into DIRECTORY/bin, the packages whose commands are not on PATH.
set -eu

directory=$1
shift
missing=
for need; do
  command -v "${need#*:}" >/dev/null || [ -x "$directory/bin/${need#*:}" ] ||
    missing="$missing ${need%%:*}"
done
[ -n "$missing" ] || exit 0

if ! command -v micromamba >/dev/null; then
  echo "Missing from PATH:$missing. Install it, or micromamba to fetch it from conda-forge." >&2
  exit 1
fi

echo "Installing missing packages from conda-forge into $directory:$missing"
action=create
[ ! -d "$directory/conda-meta" ] || action=install
# shellcheck disable=SC2086 # One word for each package.
micromamba "$action" --yes --quiet --prefix "$directory" --override-channels -c conda-forge $missing
