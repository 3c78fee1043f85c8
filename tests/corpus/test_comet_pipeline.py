"""Comet, run by Ripple's own pipeline on public E. coli spectra."""

import os
import shutil
from pathlib import Path

from harness import ROOT, run, write

CORPUS = Path(os.environ["RP_CORPUS"])
COMET = ROOT / "examples/proteomics/applications/comet"


def test_it_gives_the_rows_of_a_search_of_the_whole_file() -> None:
    spectra = CORPUS / "mzml/Ecoli_MS2_small.mzML"
    database = CORPUS / "fasta/Ecoli_K12_target_decoy.fasta"
    shutil.copy(spectra, "whole.mzML")
    run("env", "RP_INPUT=whole.mzML", f"RP_PARAM_DATABASE={database}", COMET)
    _title, *whole = Path("out.txt").read_text().splitlines()

    shutil.copy(ROOT / "tests/ripple_pipeline.json", "pipeline.json")
    write("data/input-file.mzML", spectra.read_bytes())
    write("fasta/ecoli.fasta", database.read_bytes())
    search = f"RP_PARAM_DATABASE=$RP_PARAM_DATABASE_BUCKET/ecoli.fasta '{COMET}' >&2"
    write("applications/tide", f"#!/bin/sh\n{search} && cat out.txt\n").chmod(0o755)
    run("rp-gen", "pipeline.json")
    run("make", "-j2")
    assert len(list(Path("stages/2").glob("*/1/*.tsv"))) > 5
    assert Path("out/result.tsv").read_text().splitlines() == whole
    assert len(whole) == 1 + 139
