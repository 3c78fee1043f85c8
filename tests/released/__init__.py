"""What release 0.1.0 (commit ce3c327) stored, which every later one must open.

All formats in 0.1.0.tar.xz are version 1: the stage directory, catalog, view, partial results of
collate, match and sort, and the mirror. The archive is never made again; a new format adds one.

  project/   data, pipeline, Makefile, results and stages, after `make` and `make FORCE=counted`
  bucket/    the objects that `rp-s3sync push` then wrote; metadata.json has their metadata
  GOAL.txt   what `make status`, `make log` and `make rejects` printed

0.1.0-strict.tar.xz is the same without `"bad": "skip"`, set-aside records and CSV.
The Makefile's RP_BIN was changed to /nonexistent, so that it runs the commands on PATH.
"""

from pathlib import Path

from harness import run

JOBS = 85


def unpack(name: str = "0.1.0") -> Path:
    """Unpacks an archive here, and returns the project."""
    run("tar", "-xf", Path(__file__).with_name(f"{name}.tar.xz"), "--no-same-owner")
    return Path("project").absolute()
