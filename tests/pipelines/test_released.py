"""Today's commands on a stage directory of release 0.1.0.

It skips bad JSON, which is read differently now, so `make` redoes its jobs. Each file must still
open.
"""

import json
import shutil
from pathlib import Path

import pytest

import released
from harness import jsonl, run, write
from project import Project, files_under


@pytest.fixture
def project(monkeypatch: pytest.MonkeyPatch) -> Project:
    project = Project.at(released.unpack())
    monkeypatch.chdir(project.root)
    return project


def partials(stage: int) -> list[str]:
    """The partial results that a stage merged, in their order."""
    merge = next(Path("stages").glob(f"{stage}/*/*/*.jsonl")).parents[1] / "1.job"
    return [piece["file"] for piece in run("cat", merge).records]


def test_make_gives_the_same_results(project: Project) -> None:
    results = project.results()
    assert "data/bad.jsonl:21" in project.make().err
    assert project.results() == results
    assert project.make("-s", "rejects").text == Path("../rejects.txt").read_text()
    assert "results are up to date" in project.make("status").text
    assert len(list(Path("stages").glob("*/*/*.done"))) == released.JOBS


def test_the_catalog_still_tells_when_the_inputs_came(project: Project) -> None:
    def timestamps() -> set[str]:
        return {path.name.split("-")[0] for path in Path("stages").glob("[0-9]*/*")}

    before = timestamps()
    shutil.rmtree("stages/1")
    project.make()
    assert timestamps() == before


@pytest.mark.parametrize(
    "stage, command, result",
    [
        (1, "rp-collate -k user", "groups"),
        (2, "rp-sort -k user -k n=- --format jsonl", "sorted"),
        (5, "rp-match -k n --by user", "winner"),
    ],
)
def test_old_partial_results_merge_with_new_ones(
    project: Project, stage: int, command: str, result: str
) -> None:
    entry = json.loads(Path("pipeline.json").read_text())["pipeline"][stage - 1]
    words = command.split() + [f"--aggregate={spec}" for spec in entry.get("aggregate", [])]
    assert run(*words, "--merge", *partials(stage)).out == project.results()[f"{result}.jsonl"]

    rows = [{"user": user, "n": n + 0.1, "tag": n} for n in range(9) for user in ("ada", "new")]
    run(*words, "--partial", "-o", "new.part", write("data/z.jsonl", jsonl(rows)))
    whole = run(*words, "--bad", "skip", *sorted(Path("data").iterdir())).out
    assert run(*words, "--merge", *partials(stage), "new.part").out == whole


def test_compressed_stages_and_pivots_are_read(project: Project) -> None:
    inputs = ["--bad", "skip", *sorted(Path("data").iterdir())]
    stored = run("rp-combine", *Path("stages").glob("6/*/*/*.zst")).out
    assert sorted(stored.splitlines()) == sorted(run("rp-grep", "n > 0", *inputs).out.splitlines())
    (pivots,) = Path("stages").glob("10/*/*/*")
    run("rp-sort", "-k", "n", "--pivots", pivots, "--dir", "bins", *inputs)
    old_bins = files_under(Path("stages/13"))
    assert list(files_under(Path("bins")).values()) == [
        content for name, content in old_bins.items() if name.endswith(".jsonl")
    ]


def test_why_knows_the_last_run(project: Project) -> None:
    pipeline = Path("pipeline.json")
    pipeline.write_text(pipeline.read_text().replace('"number": 2', '"number": 3'))
    Path("data/small 2.jsonl").unlink()
    why = project.make("why").text
    assert "number went from 2 to 3" in why
    assert "data/small 2.jsonl was removed" in why


def test_verify_reads_every_record_and_drops_only_the_damaged_file(project: Project) -> None:
    before = files_under(Path("stages"))
    outputs = sorted(Path("stages").glob("[0-9]*/*/*/*"))
    outputs[0].write_bytes(outputs[0].read_bytes()[::-1])
    assert f"{len(outputs)} stage files checked" in project.make("verify").text
    assert before.keys() - files_under(Path("stages")).keys() == {
        str(outputs[0].relative_to("stages"))
    }


def test_clean_knows_the_old_files_as_its_own(project: Project) -> None:
    project.make("clean")
    assert project.results() == {}
    assert list(Path("stages").glob("[0-9]*")) == []


def test_the_makefile_can_be_written_anew(project: Project) -> None:
    run("rp-gen")
    assert "/nonexistent" not in Path("Makefile").read_text()
