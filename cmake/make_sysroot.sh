#!/usr/bin/env bash
# make_sysroot.sh SYSROOT PACKAGE... unpacks Debian's arm64 packages, and those
# that they depend on, into a folder. It needs no root, and installs nothing.
set -euo pipefail

sysroot=$1
shift
mkdir -p "$sysroot"
touch "$sysroot/packages.txt"
mapfile -t missing < <(printf '%s\n' "$@" | grep -vxFf "$sysroot/packages.txt")
((${#missing[@]})) || exit 0

echo "dev: unpacking ${missing[*]} into $sysroot"
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state"/{lists,cache/archives}/partial
touch "$state/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
  -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status"
  -o "Dir::Cache=$state/cache" -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update || echo "dev: some package lists could not be updated"
"${apt[@]}" install -y --download-only --no-install-recommends "${missing[@]}"
for package in "$state"/cache/archives/*.deb; do
  dpkg -x "$package" "$sysroot"
done

# An absolute link would lead out to this machine's own libraries.
find "$sysroot" -type l -lname '/*' | while read -r link; do
  ln -sfnr "$sysroot$(readlink "$link")" "$link"
done
printf '%s\n' "${missing[@]}" >>"$sysroot/packages.txt"
