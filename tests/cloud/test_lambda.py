"""`run`: the real package, driven by MinIO's real events."""

import gzip
import itertools
import json
import random
import re
import subprocess
from pathlib import Path
from typing import Any, Callable

import pytest

from cloud import projects
from cloud.lambda_host import LambdaHost
from cloud.projects import counting, events, jobs_run, local_result, make, project, sync
from cloud.proxy import ALWAYS, Proxy, error
from cloud.store import Store
from cloud.web import Request
from harness import write
from project import files_under
from waiting import until

# With this much patience nothing is started twice, so the events alone must finish the run.
EVENTS_ONLY = ("--patience", "1000")
HASTY = ("--patience", "1")
LONG_LINE = '{"k":1,"x":"%s"}\n' % ("x" * 999)


def commands(store: Store, *lines: str, inputs: int = 1, **more: object) -> Path:
    events(Path("a"), inputs, 5)
    functions = {"step": {"file": "application"} | more}
    entries = [{"name": "step", "command": line} for line in lines]
    return project("a", entries, functions=functions, bucket=store.name, setup=True)


def is_done_mark(request: Request) -> bool:
    return request.method == "PUT" and ".done" in request.path


@pytest.mark.parametrize("example", projects.EXAMPLES)
def test_results_equal_local_ones(
    host: LambdaHost, store: Store, example: Callable[..., Path]
) -> None:
    home = example("a", bucket=f"{store.name}/a b+c", setup=True)
    expected = local_result(home)
    assert jobs_run(sync(home, "run", *EVENTS_ONLY)) > 3
    assert files_under(home / "out") == expected
    assert jobs_run(make(home)) == 0
    assert store.keys("a b+c/runs/") == []

    make(home, "clean")
    pattern = itertools.cycle([1, 0, 1, 1, 2, 1, 1, 1, 1, 1])
    host.copies = lambda _: next(pattern)
    assert "started again" in sync(home, "run", f"{store.name}/lossy", *HASTY).err
    assert files_under(home / "out") == expected


def test_twenty_stages(host: LambdaHost, store: Store) -> None:
    home = commands(store, *(f"sed 's/}}$/,\"s{n}\":{n}}}/'" for n in range(20)), inputs=2)
    assert jobs_run(sync(home, "run", *EVENTS_ONLY)) == 40
    assert files_under(home / "out") == local_result(home)
    assert sum("run" in event for _, event in host.delivered) == 2


def test_either_side_finishes_what_the_other_began(
    host: LambdaHost, store: Store, proxy: Proxy
) -> None:
    home = commands(store, "cat", inputs=3)
    assert jobs_run(make(home)) == 3
    sync(home, "deploy")
    commands(store, "cat", "tac", inputs=3)
    sync(home, "push")
    assert host.delivered == []
    sync("b", "pull", store.name)
    proxy.take()
    assert jobs_run(sync("b", "run", *EVENTS_ONLY)) == 3
    assert sum(map(is_done_mark, proxy.take("PUT"))) == 3
    sync(home, "pull")
    assert jobs_run(make(home)) == 0
    assert files_under(home / "out") == files_under(Path("b/out")) == local_result(home)
    assert jobs_run(sync(home, "run")) == 0


def test_the_chain_needs_no_coordinator(host: LambdaHost, store: Store) -> None:
    home = commands(store, f"until [ -e {Path.cwd()}/go ]; do sleep 0.05; done; cat", "tac", "cat")
    client = subprocess.Popen(["rp-s3sync", "run"], cwd=home)
    until(lambda: host.delivered)
    client.kill()
    client.wait()
    write("go", "")
    until(lambda: sum(".done" in key for key in store.keys("runs/")) == 3)
    sync(home, "pull")
    assert jobs_run(make(home)) == 0
    assert files_under(home / "out") == local_result(home)


def test_doubled_late_and_reordered_events_run_nothing_twice(
    host: LambdaHost, store: Store, proxy: Proxy
) -> None:
    home = counting("a", bucket=store.name, setup=True)
    host.copies = lambda _: 2
    count = jobs_run(sync(home, "run", *EVENTS_ONLY))
    until(host.idle)
    assert sum(map(is_done_mark, proxy.take("PUT"))) == count
    for name, event in random.Random(1).sample(host.delivered, len(host.delivered)):
        host.deliver(name, event)
    host.deliver(name, {"Event": "s3:TestEvent"})
    until(host.idle)
    assert proxy.take("PUT", "POST") == []


def test_chunk_jobs_read_ranges(host: LambdaHost, store: Store, proxy: Proxy) -> None:
    size = write("a/data/big.jsonl", LONG_LINE * 24_000).stat().st_size
    entry: dict[str, Any] = {"file": "collate", "key": "k", "aggregate": ["count"]}
    home = project("a", [entry], chunk_size="6M", bucket=store.name, setup=True)
    sync(home, "run", *EVENTS_ONLY)
    assert json.loads((home / "out/result.jsonl").read_text()) == {"k": 1, "count": 24_000}
    spans = [r.headers["range"][6:].split("-") for r in proxy.take("GET") if "/0/" in r.path]
    assert size <= sum(int(last) + 1 - int(first) for first, last in spans) < 1.5 * size


def test_a_failure_shows_its_stderr_from_the_log(host: LambdaHost, store: Store) -> None:
    home = commands(store, "cat", 'echo "no luck [$AWS_SECRET_ACCESS_KEY]" >&2; exit 3')
    logs = Store(host.minio, store.name + "-log")
    pipeline = json.loads((home / "pipeline.json").read_text())
    project("a", pipeline.pop("pipeline"), **pipeline, log=f"s3://{logs.name}/mine")
    said = sync(home, "run", *EVENTS_ONLY, status=1).err
    (key,) = logs.keys("mine/")
    assert "no luck []" in said and key in said and b"no luck []" in logs.get(key)
    assert not (home / "out").exists()
    commands(store, "cat", "tac")
    assert jobs_run(sync(home, "run", *EVENTS_ONLY)) == 1


def test_a_bad_record_in_a_chunk_is_placed(host: LambdaHost, store: Store) -> None:
    lines = [LONG_LINE] * 5000
    lines[4500] = "oops\n"
    data = write("a/data/big.jsonl", "".join(lines)).read_bytes()
    entry: dict[str, Any] = {"file": "top", "identifier": "k"}
    home = project("a", [entry], chunk_size="1M", bucket=store.name, setup=True)
    said = sync(home, "run", *EVENTS_ONLY, status=1).err
    found = re.search(r"data/big.jsonl: line (\d+) after byte (\d+)", said)
    assert found and data[int(found[2]):].splitlines()[int(found[1]) - 1] == b"oops"


def test_maps_joins_and_paths_outside_the_directory(host: LambdaHost, store: Store) -> None:
    events(Path("a"), 2)
    for team, users in [("few", [1]), ("many", [2, 3, 4])]:
        write(f"teams/{team}/members", "".join(f'"user":{user},\n' for user in users))
    names = write("names.csv.gz", gzip.compress(b"id,name\n2,two\n3,three\n"))
    pick = {"file": "application", "command": 'grep -Ff "$RP_PARAM_TEAM/members"'}
    entries: list[dict[str, Any]] = [
        {"file": "map", "map_bucket": "../teams", "directories": True, "bucket_key_value": "team"},
        pick | {"compress": True},
        {"file": "match", "identifier": "score"},
        {"file": "initiate", "input_key_prefix": 0},
        pick,
        {"file": "join", "with": str(names.resolve()), "key": "user=id"},
    ]
    home = project("a", entries, bucket=store.name, setup=True)
    sync(home, "run", "--work", Path("else where").resolve(), *EVENTS_ONLY)
    assert files_under(home / "out") == local_result(home)


def test_other_encodings_and_records_set_aside(host: LambdaHost, store: Store) -> None:
    write("a/data/wide.jsonl", '{"n":"é"}\noops\n'.encode("utf-16"))
    home = project("a", [{"file": "parse"}], bad="skip", bucket=store.name, setup=True)
    assert "wide.jsonl" in sync(home, "run", *EVENTS_ONLY).err
    assert files_under(home / "out") == local_result(home)
    assert "oops" in make(home, "rejects").text


def test_a_skipped_input_is_left_out(host: LambdaHost, store: Store) -> None:
    home = commands(store, 'case $RP_SOURCE in *-1.jsonl) exit 1; esac; cat', inputs=3, bad="skip")
    assert "1-1.jsonl" in sync(home, "run", *EVENTS_ONLY).err
    assert files_under(home / "out") == local_result(home)


def test_a_straggler_is_started_again(host: LambdaHost, store: Store) -> None:
    home = commands(store, f"! mkdir {Path.cwd()}/first || sleep 600; cat", inputs=3)
    assert "started again" in sync(home, "run", *HASTY).err
    assert files_under(home / "out") == local_result(home)


def test_of_two_differing_attempts_the_first_counts(
    host: LambdaHost, store: Store, proxy: Proxy
) -> None:
    home = commands(store, "head -c 12 /dev/urandom | base64", "cat", output_format="lines")
    proxy.inject(is_done_mark, error(403, "AccessDenied"))
    assert "started again" in sync(home, "run", *EVENTS_ONLY).err
    assert list(files_under(home / "out").values()) == [store.get(store.keys("1/")[0])]


def test_a_job_that_keeps_breaking_ends_the_run(
    host: LambdaHost, store: Store, proxy: Proxy
) -> None:
    home = commands(store, "cat")
    proxy.inject(is_done_mark, error(403, "AccessDenied"), ALWAYS)
    assert "denied" in sync(home, "run", *EVENTS_ONLY, status=1).err


def test_a_job_is_stopped_before_its_function_is(host: LambdaHost, store: Store) -> None:
    home = commands(store, "sleep 600", timeout=2)
    assert "ran out of time" in sync(home, "run", *EVENTS_ONLY, status=1).err


def test_a_stale_deployment_is_refused(host: LambdaHost, store: Store) -> None:
    events(Path("a"), 1)
    write("a/applications/it", "#!/bin/sh\ncat\n").chmod(0o755)
    home = project("a", [{"file": "application", "application": "it"}], bucket=store.name)
    assert "rp-s3sync deploy" in sync(home, "run", status=1).err
    sync(home, "deploy")
    write("a/applications/it", "#!/bin/sh\ntac\n")
    assert "rp-s3sync deploy" in sync(home, "run", status=1).err
    assert host.delivered == []


def test_a_job_too_large_for_lambda_is_refused(store: Store, proxy: Proxy) -> None:
    with write("a/tables/0", "").open("wb") as file:
        file.truncate(64 << 20)
    for number in range(1, 160):
        Path(f"a/tables/{number}").symlink_to("0")
    home = commands(store, "cat", table_bucket="tables")
    assert "scratch space" in sync(home, "run", status=2).err
    assert proxy.take("PUT", "POST") == []
