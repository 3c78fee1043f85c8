"""Public files, against the counts and values that other readers give."""

import csv
import importlib
import json
import os
import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import run, shell, write
from mzml_files import NAMESPACE, checked_ids

CORPUS = Path(os.environ["RP_CORPUS"])
COUNTS = dict(line.split("\t")[:2] for line in (CORPUS / "COUNTS.tsv").read_text().splitlines()[1:])
VALID = [name for name, count in COUNTS.items() if count != "ERROR"]
SPECTRA = CORPUS / "mzml/Ecoli_MS2_small.mzML"


def format_of(name: str) -> str:
    return "--format=" + name.split("/")[0]


def chunk_sizes(path: Path) -> list[int]:
    size = path.stat().st_size
    return [size // 300 + 1, size // 7 + 1, size // 2 + 1, size + 1]


@pytest.mark.parametrize("name", VALID)
def test_every_record_is_read_once_at_any_chunk_size(name: str) -> None:
    path, kind = CORPUS / name, format_of(name)
    whole = run("rp-parse", kind, path).records
    assert len(whole) == int(COUNTS[name])
    combined = run("rp-combine", kind, path).out
    for size in chunk_sizes(path):
        ranges = run("rp-split", kind, "--chunk-size", size, path).out
        assert run("rp-parse", kind, "--files-from", "-", stdin=ranges).records == whole
        files = run("rp-split", kind, "--chunk-size", size, "--dir", size, path).out
        assert run("rp-parse", "--files-from", "-", stdin=files).records == whole
        if whole:
            assert run("rp-combine", "--files-from", "-", stdin=files).out == combined


@pytest.mark.parametrize("name", [name for name in COUNTS if name not in VALID])
def test_a_malformed_file_is_refused_at_one_place(name: str) -> None:
    path, kind = CORPUS / name, format_of(name)
    error = run("rp-combine", kind, path, status=1).err
    assert re.match(rf"rp-combine: {re.escape(str(path))}:\d+: \w", error)
    for size in chunk_sizes(path):
        ranges = run("rp-split", kind, "--chunk-size", size, path).out
        assert run("rp-combine", kind, "--files-from", "-", stdin=ranges, status=1).err == error


@pytest.mark.parametrize("path", sorted(CORPUS.glob("csv/csv-spectrum/csvs/*.csv")), ids=str)
def test_csv_spectrum(path: Path) -> None:
    expected = json.loads((path.parent.parent / "json" / f"{path.stem}.json").read_bytes())
    assert run("rp-parse", "--strings", path).records == expected


@pytest.mark.parametrize("name", [name for name in VALID if name.startswith(("csv", "tsv"))])
def test_cells_equal_those_of_python(name: str) -> None:
    with open(CORPUS / name, newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="," if name.startswith("csv") else "\t"))
    assert run("rp-parse", "--strings", CORPUS / name).records == rows


def test_json_test_suite_cases_that_fit_on_a_line() -> None:
    texts = [path.read_bytes().strip() for path in sorted(CORPUS.glob("json/*/y_*.json"))]
    lines = [text for text in texts if b"\n" not in text]
    assert len(lines) > 90
    assert run("rp-parse", stdin=b"\n".join(lines)).out.splitlines() == lines
    # As fields they are decoded: equal values make one group.
    fields = b"".join(b'{"v":%s}\n' % line for line in lines if line.startswith(b'["'))
    groups = run("rp-collate", "-k", "v[0]", "-a", "count", stdin=fields).records
    firsts = Counter(json.loads(line)["v"][0] for line in fields.splitlines())
    assert {group["v[0]"]: group["count"] for group in groups} == firsts


@pytest.mark.parametrize("name", [name for name in VALID if name.startswith("mzml")])
def test_written_mzml_is_valid(name: str) -> None:
    source = ElementTree.parse(CORPUS / name)
    ran = run("rp-combine", CORPUS / name)
    assert checked_ids(ran.out) == [s.get("id") for s in source.iter(NAMESPACE + "spectrum")]
    assert ("chromatograms" in ran.err) == (source.find(f".//{NAMESPACE}chromatogram") is not None)


def test_pymzml_reads_the_chunks() -> None:
    pymzml = importlib.import_module("pymzml")  # It has no type annotations.
    chunks = run("rp-split", "--parts", 3, "--dir", "d", SPECTRA).records
    theirs = [s for chunk in chunks for s in pymzml.run.Reader(chunk["file"])]
    ours = run("rp-parse", SPECTRA).records
    assert [(s.ms_level, s.TIC, s.selected_precursors[0]["mz"]) for s in theirs] == [
        (s["ms_level"], s["tic"], s["precursor_mz"]) for s in ours
    ]


def test_comet_finds_the_same_in_chunks() -> None:
    run("comet-ms", "-p", status=None)
    params = Path("comet.params.new").read_text()
    for key, value in {"output_txtfile": 1, "output_pepxmlfile": 0, "num_output_lines": 1}.items():
        params = re.sub(rf"(?m)^{key} = \S+", f"{key} = {value}", params)
    write("comet.params", params)
    chunks = run("rp-split", "--parts", 3, "--dir", "d", SPECTRA).records
    database = CORPUS / "fasta/Ecoli_K12_target_decoy.fasta"
    for number, path in enumerate([SPECTRA, *(chunk["file"] for chunk in chunks)]):
        run("comet-ms", "-Pcomet.params", f"-D{database}", f"-N{number}", path)
    combined = run("rp-combine", "--format", "tsv", "1.txt", "2.txt", "3.txt").text
    assert combined.splitlines() == Path("0.txt").read_text().splitlines()[1:]
    rows = run("rp-parse", "--format", "tsv", stdin=combined).records
    assert (len(rows), sum(row["e-value"] < 0.01 for row in rows)) == (139, 46)


@pytest.mark.parametrize("flags", [[], ["-c"]])
def test_ssw_align_output(flags: list[str]) -> None:
    files = [CORPUS / "fasta/ssw" / name for name in ("10k.fa", "54mer_hap1_1.100.fa")]
    text = run("ssw-align", *flags, *files).text
    scores = [int(score) for score in re.findall(r"\noptimal_alignment_score: (\d+)", text)]
    assert [r["score"] for r in run("rp-parse", write("a.blast", text)).records] == scores
    assert len(scores) == 100
    assert shell("rp-split --chunk-size 99 a.blast | rp-combine --files-from -").text == text
