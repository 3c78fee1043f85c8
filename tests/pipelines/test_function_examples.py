"""The examples that sort and that run real programs, against independent answers."""

import csv
import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from harness import BIN, ROOT, Ran, run
from reference import stable_sort


def enter(example: str, monkeypatch: pytest.MonkeyPatch) -> None:
    ignore = shutil.ignore_patterns("stages", "out")
    shutil.copytree(ROOT / "examples" / example, f"examples/{example}", ignore=ignore)
    shutil.copy(ROOT / "examples/example.mk", "examples")
    shutil.copytree(ROOT / "mk", "mk")
    monkeypatch.setenv("RP_BIN", str(BIN))
    monkeypatch.chdir(f"examples/{example}")


def make(pipeline: str = "pipeline.json", status: int = 0) -> Ran:
    return run("make", "-j2", f"PIPELINE={pipeline}", status=status)


def table(path: str, delimiter: str = "\t") -> list[dict[str, str]]:
    return list(csv.DictReader(Path(path).read_text().splitlines(), delimiter=delimiter))


def peptides(path: str) -> list[tuple[str, str]]:
    return [(row["scan"], row.get("plain_peptide") or row["peptide"]) for row in table(path)]


def test_sort(monkeypatch: pytest.MonkeyPatch) -> None:
    enter("sort", monkeypatch)
    lines = "".join(path.read_text() for path in sorted(Path("data").iterdir())).splitlines()
    make()
    make("long-form.json")
    for name in ("sorted", "long-form"):
        assert Path(f"out/{name}.jsonl").read_text().splitlines() == stable_sort(lines, ["celsius"])


def test_proteomics_finds_the_simulated_peptides(monkeypatch: pytest.MonkeyPatch) -> None:
    enter("proteomics", monkeypatch)
    make()
    assert peptides("out/matches.tsv") == peptides("peptides.tsv")


def test_proteomics_finds_the_species(monkeypatch: pytest.MonkeyPatch) -> None:
    enter("proteomics", monkeypatch)
    make("species.json")
    assert json.loads(Path("out/species.jsonl").read_text()) == {"key": "beta.fasta", "score": 10}
    assert sorted(peptides("out/species-matches.tsv")) == sorted(peptides("peptides.tsv"))


def test_alignment(monkeypatch: pytest.MonkeyPatch) -> None:
    enter("alignment", monkeypatch)
    make()
    targets = sorted(Path("targets").iterdir())
    text = "".join(run("ssw-align", target, "data/reads.fasta").text for target in targets)
    blocks = text.strip().split("\n\n")
    blocks.sort(key=lambda block: -int(block.split("optimal_alignment_score: ")[1].split()[0]))
    assert len(blocks) == 480
    assert Path("out/best.blast").read_text().strip().split("\n\n") == blocks[:100]


def terms_of(path: Path) -> Counter[str]:
    source = path.read_text()
    if path.suffix == ".pdf":
        text = " ".join(re.findall(r"\((.*)\) Tj", source))
    else:
        text = re.sub("<.*?>", "", source.split("<body>")[1])
    return Counter(re.findall("[a-z]{4,}", text.lower()))


def test_documents(monkeypatch: pytest.MonkeyPatch) -> None:
    enter("documents", monkeypatch)
    terms = {path.relative_to("data"): terms_of(path) for path in Path("data").rglob("*.*")}
    make()
    for name, expected in terms.items():
        records = map(json.loads, Path(f"out/terms/{name}.jsonl").read_text().splitlines())
        assert {record["term"]: record["count"] for record in records} == expected
    assert f", {2 * len(terms)} reused" in make("ranking.json").text
    totals = sorted(sum(terms.values(), Counter()).items(), key=lambda item: (-item[1], item[0]))
    assert [(row["term"], int(row["uses"])) for row in table("out/ranking.csv", ",")] == totals[:10]


@pytest.mark.parametrize(
    "example, program, package",
    [
        ("proteomics", "comet-ms", "comet-ms"),
        ("alignment", "ssw-align", "ssw-align"),
        ("documents", "pandoc", "pandoc"),
        ("documents", "pdftotext", "poppler-utils"),
    ],
)
def test_a_missing_package_is_named(
    example: str, program: str, package: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    others = Path("bin").absolute()
    others.mkdir()
    for name in {"make", "sh", "tr", "sort", "uniq", "awk", "pandoc", "pdftotext"} - {program}:
        (others / name).symlink_to(str(shutil.which(name)))
    enter(example, monkeypatch)
    monkeypatch.setenv("PATH", str(others))
    assert f"Debian package {package}." in make(status=2).err
