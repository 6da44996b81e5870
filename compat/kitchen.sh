#!/bin/sh
# Stands in for Kettle's kitchen.sh.
set -eu

script=$0
[ -e "$script" ] || script=$(command -v "$script")

# shellcheck source=compat/find-decant.sh
. "$(dirname "$(readlink -f "$script")")/find-decant.sh"
exec "$decant" kitchen "$@"
