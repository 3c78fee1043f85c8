"""Pipelines as Ripple's users write them."""

import shutil
from pathlib import Path

from harness import ROOT, jsonl, run, write
from mzml_files import document, spectrum
from project import Project


def test_its_own_pipeline_runs_unchanged() -> None:
    shutil.copy(ROOT / "tests/ripple_pipeline.json", "pipeline.json")
    names = [f"s{number}" for number in range(35)]
    filling = f"<binary>{'A' * 10_000}</binary>"
    write("data/input-file.mzML", document(spectrum(name, filling) for name in names))
    write("data/other.mzML", document([spectrum("other")]))
    tide = r"""#!/bin/sh
        printf 'id\tthreads\n'
        sed -n "s/^ *<spectrum .*id=\"\([^\"]*\)\".*/\1\t$RP_PARAM_NUM_THREADS/p" input.mzML"""
    write("applications/tide", tide).chmod(0o755)
    run("rp-gen", "pipeline.json")
    run("make", "-j2")
    expected = "id\tthreads\n" + "".join(f"{name}\t0\n" for name in names)
    assert Path("out/result.tsv").read_text() == expected
    searched = sorted(path.name for path in Path("stages/2").glob("*/1/*"))
    assert searched == ["1-0.tsv", "2-0.tsv", "3-0.tsv", "4-1.tsv"]
    assert [path.read_text() for path in Path("stages/3").glob("*/1/1-1.tsv")] == [expected]


def test_the_keys_of_its_other_versions_are_accepted() -> None:
    packaging = {"provider": "lambda", "formats": ["tsv"], "imports": [], "memory_size": 128}
    project = Project(
        [
            {"name": "split", "split_size": 8, "adjust": True, "batch_size": 4000},
            {"name": "best", "number": 1, "batch_size": 500, "num_bins": 1},
        ],
        functions={
            "split": {"file": "split_file", "input_format": "tsv", **packaging},
            "best": {"file": "top", "input_format": None, "identifier": "n", **packaging},
        },
        result="out/best.jsonl",
        model="lambda",
        ec2={"type": "any"},
    )
    project.write("data/table", "id\tn\na\t1\nb\t3\nc\t2\n")
    project.make()
    assert project.result().decode() == jsonl([{"id": "b", "n": 3}])
