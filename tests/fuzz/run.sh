#!/bin/sh
# Usage: run.sh FUZZER SECONDS TARGET...
# Fuzzes each target in turn. The inputs that it has grown, and its log, stay beside FUZZER.
set -eu

fuzzer=$1
seconds=$2
shift 2
status=0
printf '%-18s %8s %10s %6s  %s\n' target seconds runs edges result
for target; do
  work=$(dirname "$fuzzer")/$target
  mkdir -p "$work/corpus"
  start=$(date +%s)
  result=ok
  if ! RP_FUZZ=$target "$fuzzer" -max_total_time="$seconds" -max_len=2048 -timeout=20 \
    -print_final_stats=1 -artifact_prefix="$work/" "$work/corpus" \
    "$(dirname "$0")/seeds/$target" 2>"$work/log"; then
    result="FAILED: see $work/log"
    status=1
  fi
  printf '%-18s %8d %10d %6d  %s\n' "$target" $(($(date +%s) - start)) \
    "$(sed -n 's/^stat::number_of_executed_units: *//p' "$work/log")" \
    "$(sed -n 's/^#.* cov: \([0-9]*\).*/\1/p' "$work/log" | tail -n 1)" "$result"
done
exit $status
