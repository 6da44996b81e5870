#!/usr/bin/env bash
# Builds FOLDER/decant-spark.jar, unless it is up to date. Run it from the project's root.
set -euo pipefail
# shellcheck source=tools/toolchain.sh
source tools/toolchain.sh

jar=$1/decant-spark.jar
if [ -e "$jar" ] && [ -z "$(find spark -type f -newer "$jar")" ]; then exit; fi

prefix=$(environment spark/environment.yml)
classes=$(mktemp -d)
trap 'rm -r "$classes"' EXIT
# For Java 8, which many clusters with Spark 3 still run.
"$prefix/bin/javac" --release 8 -proc:none -Xlint:all,-options,-path,-classfile -Werror -d "$classes" \
  -cp "$prefix/lib/python3.11/site-packages/pyspark/jars/*" spark/src/decant/*.java
mkdir -p "$1"
"$prefix/bin/jar" --create --file "$jar.part" --main-class decant.Launcher -C "$classes" .
mv "$jar.part" "$jar"
