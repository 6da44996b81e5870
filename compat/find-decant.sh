# shellcheck shell=sh
# For the scripts beside it: sets $decant to the binary, installed or built in a checkout.
root=$(dirname "$(dirname "$(readlink -f "${script:?}")")")
decant=$root/bin/decant
[ -x "$decant" ] || decant=$root/build/bin/decant
if [ ! -x "$decant" ]; then
  echo "error: decant is neither in $root/bin nor in $root/build/bin" >&2
  exit 1
fi
