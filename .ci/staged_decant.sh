#!/bin/sh
# Stands in for decant, so that recorded cases run through the stage planner, in three partitions.
exec "$DECANT_BIN" "$@" --spark none --partitions 3 --one-file
