"""Transfers through a proxy that fails, cuts and damages."""

import os
import random
import subprocess
from pathlib import Path
from typing import Callable

import pytest

from cloud.projects import counting, jobs_run, make, project, sync
from cloud.proxy import ALWAYS, Proxy, Test, error
from cloud.store import Store
from cloud.web import Request, Response
from harness import write
from project import files_under

IN_PARTS = ("--part-size", "5M")


def is_input(method: str) -> Test:
    return lambda request: request.method == method and "/0/" in request.path


def completes(request: Request) -> bool:
    return request.method == "POST" and "uploadId" in request.query


def with_file(store: Store, content: bytes) -> Path:
    write("a/data/file", content)
    return project("a", [{"file": "application", "command": "wc"}], format="raw", bucket=store.name)


def large(store: Store) -> Path:
    return with_file(store, random.Random(1).randbytes(17 << 20))


def assert_round_trip(store: Store) -> None:
    sync("b", "pull", store.name, *IN_PARTS)
    assert files_under(Path("b/data")) == files_under(Path("a/data"))
    assert store.unfinished_uploads() == 0


def flipped(data: bytes) -> bytes:
    return bytes([data[0] ^ 1]) + data[1:]


def test_slow_down_is_retried(store: Store, proxy: Proxy) -> None:
    home = counting("a", bucket=store.name)
    make(home)
    rng = random.Random(1)
    rule = proxy.inject(lambda _: rng.random() < 0.3, error(503, "SlowDown"), 12)
    sync(home, "push")
    sync("b", "pull", store.name)
    assert rule.left < 8
    assert jobs_run(make(Path("b"))) == 0


def test_a_failed_push_shows_a_reader_nothing(
    store: Store, proxy: Proxy, monkeypatch: pytest.MonkeyPatch
) -> None:
    home = counting("a", bucket=store.name)
    make(home)
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "2")
    proxy.inject(lambda r: r.method == "PUT" and "/2/" in r.path, error(503, "SlowDown"), ALWAYS)
    assert "SlowDown" in sync(home, "push", status=1).err
    assert "nothing" in sync("b", "pull", store.name, status=1).err
    arrived = {f"/{store.name}/{key}" for key in store.keys()}
    proxy.rules.clear()
    proxy.take()
    sync(home, "push")
    assert arrived and not arrived & {request.path for request in proxy.take("PUT")}


def test_an_error_inside_a_200_is_retried(store: Store, proxy: Proxy) -> None:
    rule = proxy.inject(completes, error(200, "InternalError"), 2)
    sync(large(store), "push", *IN_PARTS)
    assert rule.left == 0
    assert_round_trip(store)


def test_a_lost_answer_to_completing_is_no_failure(store: Store, proxy: Proxy) -> None:
    def lose(request: Request) -> Response:
        return Response(200, proxy.forward(request).body, cut_at=5)

    proxy.inject(completes, lose)
    sync(large(store), "push", *IN_PARTS)
    assert_round_trip(store)


def test_a_failed_upload_is_aborted(store: Store, proxy: Proxy) -> None:
    proxy.inject(completes, error(200, "AccessDenied"), ALWAYS)
    sync(large(store), "push", *IN_PARTS, status=1)
    assert store.unfinished_uploads() == 0
    assert "catalog" not in store.keys()


def test_damage_on_the_way_up_is_refused_and_retried(store: Store, proxy: Proxy) -> None:
    def damage(request: Request) -> Response:
        request.body = flipped(request.body)
        return proxy.forward(request)

    proxy.inject(is_input("PUT"), damage, 5)
    sync(large(store), "push", *IN_PARTS)
    assert_round_trip(store)


def test_a_cut_connection(store: Store, proxy: Proxy, monkeypatch: pytest.MonkeyPatch) -> None:
    sync(with_file(store, b"0123456789"), "push")

    def cut(request: Request) -> Response:
        response = proxy.forward(request)
        response.cut_at = 5 if len(response.body) == 10 else None
        return response

    rule = proxy.inject(is_input("GET"), cut, ALWAYS)
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "3")
    assert "3 attempts" in sync("b", "pull", store.name, status=1).err
    assert os.listdir("b/data") == []
    rule.left = 2
    assert_round_trip(store)


@pytest.mark.parametrize("damage", [flipped, lambda data: data[:-1], lambda data: data + b"\n"])
@pytest.mark.parametrize("stage", ["0/", "2/"])
def test_a_damaged_object(store: Store, stage: str, damage: Callable[[bytes], bytes]) -> None:
    home = counting("a", bucket=store.name)
    make(home)
    sync(home, "push")
    key = store.keys(stage)[0]
    damaged = damage(store.get(key))
    store.put(key, damaged)
    assert f"{key}: is damaged" in sync("b", "pull", store.name, status=1).err
    assert damaged not in files_under(Path("b")).values()
    sync(home, "push", "--verify")
    sync("b", "pull", store.name)
    assert jobs_run(make(Path("b"))) == 0


def test_a_missing_object_and_a_damaged_catalog(store: Store) -> None:
    home = counting("a", bucket=store.name)
    sync(home, "push")
    store.delete(store.keys("0/")[0])
    assert "is missing" in sync("b", "pull", store.name, status=1).err
    assert "to push: 1 file" in sync(home, "status").text
    store.put("catalog", store.get("catalog")[:-1])
    assert "catalog: is damaged" in sync("b", "pull", store.name, status=1).err


def kill_at(proxy: Proxy, moment: Test, directory: str, *words: str) -> None:
    def kill(_: Request) -> Response:
        process.kill()
        return Response(500)

    proxy.inject(moment, kill)
    os.makedirs(directory, exist_ok=True)
    process = subprocess.Popen(["rp-s3sync", *words, *IN_PARTS, "-j1"], cwd=directory)
    assert process.wait() == -9
    proxy.take()


def test_push_and_pull_go_on_after_a_kill(store: Store, proxy: Proxy) -> None:
    home = large(store)
    kill_at(proxy, lambda r: r.query.get("partNumber") == "3", "a", "push")
    sync(home, "push", *IN_PARTS)
    assert {r.query["partNumber"] for r in proxy.take("PUT") if r.query} == {"3", "4"}

    kill_at(proxy, lambda r: f"={10 << 20}-" in r.headers.get("range", ""), "b", "pull", store.name)
    assert not Path("b/data/file").exists()
    assert_round_trip(store)
    assert len([r for r in proxy.take("GET") if "range" in r.headers]) == 2


def test_a_list_of_parts_that_never_ends_is_given_up(store: Store, proxy: Proxy) -> None:
    home = large(store)
    kill_at(proxy, lambda r: r.query.get("partNumber") == "2", "a", "push")
    page = b"<ListPartsResult><IsTruncated>true</IsTruncated></ListPartsResult>"
    proxy.inject(lambda r: r.method == "GET" and "uploadId" in r.query,
                 lambda _: Response(body=page), ALWAYS)
    sync(home, "push", *IN_PARTS)
    assert_round_trip(store)


def test_an_upload_that_a_kill_left_is_aborted_when_no_longer_wanted(
    store: Store, proxy: Proxy
) -> None:
    home = large(store)
    kill_at(proxy, lambda r: r.query.get("partNumber") == "2", "a", "push")
    assert store.unfinished_uploads() == 1
    write(home / "data/file", "small")
    sync(home, "push")
    assert_round_trip(store)


def test_an_input_that_changes_during_a_push_is_not_stored(store: Store, proxy: Proxy) -> None:
    home = large(store)

    def edit(request: Request) -> Response:
        write(home / "data/file", bytes(17 << 20))
        return proxy.forward(request)

    proxy.inject(lambda request: request.query.get("partNumber") == "1", edit)
    assert "changed" in sync(home, "push", *IN_PARTS, "-j1", status=1).err
    assert "catalog" not in store.keys()
