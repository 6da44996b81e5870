# shellcheck shell=bash
# Sourced by ./dev: installs conda-forge environments and puts the toolchain on PATH.

micromamba_version=2.9.0-0
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

# PostgreSQL refuses root and runs as "nobody", who cannot read root's home folder.
if [ "$(id -u)" = 0 ]; then
  cache=${DECANT_CACHE:-/var/cache/decant}
else
  cache=${DECANT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/decant}
fi

# conda-forge's libduckdb has no header. This package by DuckDB's makers has one that fits it.
duckdb_package=duckdb@1.4.3
duckdb_package_sha256=502bcc065fabfd50fece0549300d2710063ea540e74a2c57e6c7d36342227186

die() {
  printf 'error: %s\n' "$1" >&2
  [ $# -lt 2 ] || printf '  help: %s\n' "$2" >&2
  exit 1
}

fetch_micromamba() {
  local target=$1
  local url=https://github.com/mamba-org/micromamba-releases/releases/download
  url=$url/$micromamba_version/micromamba-linux-64
  local advice="install micromamba, mamba or conda, and run ./dev again"
  echo "Fetching micromamba $micromamba_version" >&2
  if command -v curl >/dev/null; then
    curl -fsSL --connect-timeout 20 -o "$target.part" "$url" || die "could not fetch $url" "$advice"
  elif command -v wget >/dev/null; then
    wget -q -T 20 -t 2 -O "$target.part" "$url" || die "could not fetch $url" "$advice"
  else
    die "found no micromamba, mamba or conda, and no curl or wget to fetch one" "$advice"
  fi
  if ! echo "$micromamba_sha256  $target.part" | sha256sum --check --status; then
    rm -f "$target.part"
    die "the download from $url has the wrong checksum" "$advice"
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

find_installer() {
  local candidate
  for candidate in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" "$cache/micromamba"; do
    command -v "$candidate" && return
  done
  fetch_micromamba "$cache/micromamba"
  echo "$cache/micromamba"
}

# Prints the folder of the environment that a file describes, installing it if need be.
# The folder is named after the file's checksum, so clones share it and a new pin gets a new one.
environment() {
  local file=$1 prefix installer
  prefix=$cache/env-$(sha256sum <"$file" | cut -c1-12)
  if [ ! -e "$prefix/.complete" ]; then
    [ "$(uname -sm)" = "Linux x86_64" ] || die "decant builds on Linux x86_64 only"
    umask 022
    mkdir -p "$cache" || die "cannot create $cache" "set DECANT_CACHE to a writable folder"
    exec 9>"$prefix.lock"
    flock 9
    if [ ! -e "$prefix/.complete" ]; then
      installer=$(find_installer) || exit 1
      echo "Installing the packages of $file into $prefix" >&2
      rm -rf "$prefix"
      CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$installer" env create --quiet --prefix "$prefix" --file "$file" >&2 ||
        die "could not install the packages of $file" "run the same command without --quiet: $installer env create --prefix $prefix --file $file"
      touch "$prefix/.complete"
    fi
  fi
  echo "$prefix"
}

install_duckdb_header() {
  local header=$DECANT_TOOLCHAIN/include/duckdb.h folder
  [ ! -e "$header" ] || return 0
  folder=$(mktemp -d "$cache/duckdb-XXXXXX")
  (cd "$folder" && npm pack --silent "$duckdb_package" >/dev/null) ||
    die "could not fetch the npm package $duckdb_package"
  echo "$duckdb_package_sha256  $(echo "$folder"/*.tgz)" | sha256sum --check --status ||
    die "the npm package $duckdb_package has the wrong checksum"
  tar -xzOf "$folder"/*.tgz package/src/duckdb/src/include/duckdb.h >"$folder/duckdb.h"
  chmod a+r "$folder/duckdb.h"
  mv "$folder/duckdb.h" "$header"
  rm -r "$folder"
}

use_toolchain() {
  DECANT_TOOLCHAIN=$(environment environment.yml) || exit 1
  export DECANT_TOOLCHAIN
  export PATH=$DECANT_TOOLCHAIN/bin:$PATH
  export PKG_CONFIG_PATH=$DECANT_TOOLCHAIN/lib/pkgconfig
  export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
  export PYTHONDONTWRITEBYTECODE=1 PYTHONNOUSERSITE=1
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PYTHONHOME PYTHONPATH
  install_duckdb_header
}
