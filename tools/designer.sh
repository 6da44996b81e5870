#!/usr/bin/env bash
# The designer's Node.js side. Packages and built pages are kept in the toolchain's cache under a
# hash of their inputs, so clones share them and an unchanged page costs a copy.
#
#   designer.sh page FOLDER      Puts the built page there
#   designer.sh run COMMAND...   Runs a command of the packages, such as eslint, in designer/
set -euo pipefail

cd "$(dirname "$(readlink -f "$0")")/.."
# shellcheck source=tools/toolchain.sh
source tools/toolchain.sh
use_toolchain
cd designer

packages=$cache/designer-$(sha256sum <package-lock.json | cut -c1-12)

install_packages() {
  [ ! -e "$packages/.complete" ] || return 0
  mkdir -p "$packages"
  exec 8>"$packages.lock"
  flock 8
  if [ ! -e "$packages/.complete" ]; then
    echo "Installing the designer's packages into $packages" >&2
    cp package.json package-lock.json .npmrc "$packages"
    (cd "$packages" && npm ci --ignore-scripts --loglevel=error >&2) ||
      die "could not install the designer's packages" "check that npm can reach its registry"
    touch "$packages/.complete"
  fi
  flock --unlock 8
}

build_page() {
  local inputs=(index.html vite.config.ts tsconfig.json package.json src) built work
  built=$packages/page-$(find "${inputs[@]}" -type f | LC_ALL=C sort | xargs sha256sum | sha256sum | cut -c1-12)
  if [ ! -d "$built" ]; then
    install_packages
    work=$(mktemp -d "$packages/work-XXXXXX")
    cp -r "${inputs[@]}" "$work"
    (cd "$work" && "$packages/node_modules/.bin/vite" build --logLevel warn >&2) ||
      { rm -rf "$work" && die "could not build the designer's page"; }
    # Another clone may have built the same page meanwhile.
    mv -T "$work/dist" "$built" 2>/dev/null || [ -d "$built" ]
    rm -rf "$work"
  fi
  mkdir -p "$1"
  cp "$built"/* "$1"
}

case ${1:-} in
  page) build_page "$2" ;;
  run)
    install_packages
    # A folder that `npm install` made, to change the packages, is left alone.
    [ -d node_modules ] && [ ! -L node_modules ] || ln -sfn "$packages/node_modules" node_modules
    shift
    PATH=$PWD/node_modules/.bin:$PATH exec "$@"
    ;;
  *) die "the usage is: designer.sh page FOLDER | run COMMAND..." ;;
esac
