"""LAUNCH= and `make slurm`, on a real Slurm of two nodes."""

from pathlib import Path
from typing import Callable, Iterator

import pytest

from cloud import projects, slurm
from cloud.projects import counting, events, jobs_run, local_result, make, project
from harness import run, scripts_of, shell, write
from project import files_under


@pytest.fixture(scope="session")
def configuration(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    with slurm.cluster(tmp_path_factory.mktemp("slurm")) as path:
        yield path


@pytest.fixture
def cluster(no_account: None, configuration: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SLURM_CONF", configuration)


def application(command: str, inputs: int = 1, **more: object) -> Path:
    events(Path("a"), inputs, 5)
    return project("a", [{"file": "application", "command": command} | more], result="out/r.txt")


@pytest.mark.parametrize("example", projects.EXAMPLES)
def test_results_equal_local_ones(cluster: None, example: Callable[..., Path]) -> None:
    home = example("a")
    assert jobs_run(make(home, "slurm", "JOBS=4")) > 3
    assert files_under(home / "out") == local_result(home)
    again = make(home, "slurm", "JOBS=4")
    assert jobs_run(again) == 0 and "salloc" not in again.err


def test_one_allocation_uses_both_nodes_and_gives_memory(cluster: None) -> None:
    met = Path("met").resolve()
    met.mkdir()
    wait = f"touch {met}/$$; until [ $(ls {met} | wc -l) -ge 4 ]; do sleep 0.05; done"
    show = "echo $SLURM_JOB_ID $SLURMD_NODENAME $(scontrol show step $SLURM_JOB_ID.$SLURM_STEP_ID"
    home = application(f"{wait}; {show} | grep -o 'mem=[0-9]*M')", 4, memory_size=300)
    make(home, "slurm", "JOBS=4")
    rows = [line.split() for line in (home / "out/r.txt").read_text().splitlines()]
    jobs, nodes, memories = map(set, zip(*rows))
    assert (len(jobs), nodes, memories) == (1, set(slurm.NODES), {"mem=300M"})
    assert [job["state"] for job in make(home, "log").records] == ["done"] * 4


def test_an_allocation_of_the_users_own_is_used(cluster: None) -> None:
    home = application("echo $SLURM_JOB_NAME")
    run("salloc", "-n2", "-J", "mine", "make", "-C", home, "slurm", "JOBS=2")
    assert (home / "out/r.txt").read_text() == "mine\n"


@pytest.mark.parametrize("words", [("slurm", "JOBS=2"), ("LAUNCH=srun --exact -N1 -n1",)])
def test_a_failure_is_kept(cluster: None, words: tuple[str, ...]) -> None:
    home = application("echo no luck >&2; exit 3")
    said = make(home, *words, status=2).err
    assert "no luck" in said and "status 3" in said
    assert not (home / "out").exists()


def test_any_launcher() -> None:
    script = write("my launcher", '#!/bin/sh\necho "$RP_MEMORY_SIZE $1" >> ../calls\nexec "$@"\n')
    script.chmod(0o755)
    home = counting("a", memory_size=200)
    launch = "LAUNCH=\"$PWD/../my launcher\""
    assert "my launcher\" rp-top" in make(home, "-n", launch).text
    count = jobs_run(make(home, launch))
    calls = Path("calls").read_text().splitlines()
    assert len(calls) == count and set(calls) == {"200 rp-collate", "200 rp-top"}
    assert jobs_run(make(home)) == 0
    assert "Error 7" in make(home, "FORCE=1", "LAUNCH=sh -c 'exit 7'", status=2).err
    assert "JOBS=" in make(home, "slurm", status=2).err


def test_the_manual(cluster: None) -> None:
    """Its commands, cut down to this cluster's one partition, four cores and memory."""
    home = application("wc -l", 2)
    expected = local_result(home)
    for script in scripts_of("slurm"):
        for large, small in [("=64", "=4"), ("-j64", "-j4"), ("JOBS=8", "JOBS=4"), ("=2G", "=1G"),
                             ("=short", "=all"), ("sbatch", "sbatch --wait")]:
            script = script.replace(large, small)
        for line in script.splitlines():
            shell(f"cd {home}; make clean; {line}")
            assert files_under(home / "out") == expected, line
