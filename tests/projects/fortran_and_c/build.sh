#!/bin/sh
# Device code crosses a module, an external procedure, an archive and both languages.
set -e
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
"$ACC_FC" -O2 -c "$here/physics.f90" "$here/external.f90"
"$ACC_CC" -O2 -c "$here/helpers.c"
rm -f libphysics.a
ar rcs libphysics.a physics.o external.o helpers.o
"$ACC_FC" -O2 "$here/main.f90" libphysics.a -o main
