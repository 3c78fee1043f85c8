#!/bin/sh
# Usage: deb.sh VERSION MAINTAINER DIRECTORY
# Packs the tree debian/ripplemake, which is laid out as dpkg-shlibdeps expects, into DIRECTORY.
set -eu
umask 022
tree=debian/ripplemake

strip "$tree"/usr/bin/*
gzip -9n "$tree"/usr/share/man/man1/*
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"

printf 'Source: ripplemake\n\nPackage: ripplemake\nArchitecture: any\n' >debian/control
mkdir "$tree/DEBIAN"
libraries=$(dpkg-shlibdeps -O "$tree"/usr/bin/*)
architecture=$(dpkg --print-architecture)
cat >"$tree/DEBIAN/control" <<END
Package: ripplemake
Version: $1
Architecture: $architecture
Maintainer: $2
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: make (>= 4.3), ${libraries#shlibs:Depends=}
Section: utils
Priority: optional
Description: MapReduce toolkit of Unix filters and GNU Make
 Filters that parse, select, group, join and sort records in logs, JSON lines,
 CSV and other formats, and pipelines of them that redo only what has changed.
END
(cd "$tree" && find usr -type f -exec md5sum {} +) >"$tree/DEBIAN/md5sums"
chmod -R u+w,go=rX "$tree"

package=$(realpath "$3")/ripplemake_$1_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
echo "Wrote $package"
