#!/usr/bin/env bash
# The job of pipeline.json as a shell pipe. Usage: widefinder.sh LOG...
set -euo pipefail

article='^/ongoing/When/[0-9]{3}x/[0-9]{4}/[0-9]{2}/[0-9]{2}/[^ .]+$'
rp-collate --format apache --where "method == 'GET' && path =~ '$article'" -k path -a count -- "$@" |
  rp-top -k count -n 10
