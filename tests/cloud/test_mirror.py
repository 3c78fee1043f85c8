"""push, pull and status against MinIO."""

import os
import shutil
from pathlib import Path

import pytest

from cloud.projects import applications, counting, events, jobs_run, make, project, sync
from cloud.proxy import ALWAYS, Proxy, error
from cloud.store import Store
from cloud.web import Request, Response
from harness import run, write
from project import files_under

WRITES = ("PUT", "POST", "DELETE")


def pushed(store: Store, prefix: str = "p") -> Path:
    home = counting("a", bucket=f"{store.name}/{prefix}")
    make(home)
    sync(home, "push")
    return home


def test_pull_into_an_empty_directory_leaves_nothing_to_do(store: Store, proxy: Proxy) -> None:
    home = applications("a")
    make(home)
    sync(home, "push", f"s3://{store.name}")
    assert proxy.take("PUT")[-1].path == f"/{store.name}/catalog"
    sync("b", "pull", f"s3://{store.name}")
    assert jobs_run(make(Path("b"))) == 0
    assert files_under(Path("b/out")) == files_under(home / "out")
    sync("b", "push", f"s3://{store.name}")
    assert proxy.take(*WRITES) == []


def test_keys_are_the_stage_files_names(store: Store) -> None:
    home = pushed(store)
    outputs = list(home.glob("stages/[1-9]*/*/*/*"))
    assert len(outputs) > 3
    for path in outputs:
        assert store.get(f"p/{path.relative_to(home / 'stages')}") == path.read_bytes()


def test_idle_push_and_pull_fetch_only_the_catalog(store: Store, proxy: Proxy) -> None:
    home = pushed(store)
    proxy.take()
    sync(home, "push")
    assert len(proxy.requests) == 1
    sync(home, "pull")
    assert {r.path for r in proxy.take("GET") if not r.query} == {f"/{store.name}/p/catalog"}


def test_forced_stages_count_on_the_other_side(store: Store) -> None:
    home = pushed(store)
    assert jobs_run(make(home, "FORCE=1")) > 0
    sync(home, "push", "--delete")
    sync("b", "pull", f"s3://{store.name}/p")
    assert jobs_run(make(Path("b"))) == 0


@pytest.mark.parametrize("prefix", ["a b", "a+b", "a%20b", "é/&<?#"])
def test_prefixes_round_trip(store: Store, prefix: str) -> None:
    home = pushed(store, prefix)
    assert all(key.startswith(prefix + "/") for key in store.keys())
    assert "nothing to push or pull" in sync(home, "status").text
    sync("b", "pull", f"s3://{store.name}/{prefix}")
    assert jobs_run(make(Path("b"))) == 0


def test_any_file_name_round_trips(store: Store) -> None:
    home = counting("a")
    for name in [b"a b+%20", b"new\nline", b"caf\xe9", b"d/$(x)", b"-n"]:
        write(home / "data" / os.fsdecode(name), b'{"user":%d}\n' % len(name))
    write(home / "data/empty", "")
    sync(home, "push", store.name)
    sync("b", "pull", store.name)
    assert files_under(Path("b/data")) == files_under(home / "data")


def test_a_private_input_stays_private_when_it_is_overwritten(store: Store) -> None:
    home = pushed(store)
    path = min(home.glob("data/*"))
    content = path.read_bytes()
    write(path, "{}\n").chmod(0o600)
    sync(home, "pull", "--overwrite")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (content, 0o600)


def test_a_mirror_of_a_later_version_is_not_called_damaged(store: Store) -> None:
    home = pushed(store)
    later = store.get("p/catalog").replace(b"mirror 1", b"mirror 12")
    store.put("p/catalog", later)
    for command in ("push", "pull"):
        assert "upgrade Ripplemake" in sync(home, command, status=1).err
    assert store.get("p/catalog") == later


def one_key_per_page(proxy: Proxy, store: Store) -> None:
    def page(request: Request) -> Response:
        query = request.query
        keys = [k for k in store.keys(query["prefix"]) if k > query.get("continuation-token", "")]
        body = "<ListBucketResult>"
        for key in keys[:1]:
            body += f"<Contents><Key>{key}</Key><Size>{len(store.get(key))}</Size>"
            body += "<LastModified>2020-01-01T00:00:00.000Z</LastModified></Contents>"
        body += f"<IsTruncated>{'true' if keys[1:] else 'false'}</IsTruncated>"
        if keys[1:]:
            body += f"<NextContinuationToken>{keys[0]}</NextContinuationToken>"
        return Response(200, f"{body}</ListBucketResult>".encode())

    proxy.inject(lambda request: "list-type" in request.query, page, ALWAYS)


def test_one_key_per_page(store: Store, proxy: Proxy) -> None:
    home = pushed(store, "a+b c")
    one_key_per_page(proxy, store)
    proxy.take()
    assert "nothing to push or pull" in sync(home, "status").text
    assert len(proxy.take("GET")) > len(store.keys())


def test_delete_removes_only_what_the_mirror_no_longer_needs(store: Store, proxy: Proxy) -> None:
    home = pushed(store)
    store.put("p/notes.txt", b"mine")
    store.put("p/0/" + "a" * 32, b"another push is under way")
    gone = (home / "data/1-0.jsonl").read_bytes()
    (home / "data/1-0.jsonl").unlink()
    make(home)
    before = set(store.keys())
    sync(home, "push")
    assert before < set(store.keys())
    proxy.take()
    assert "delete " in sync(home, "push", "--delete", "--dry-run").text
    assert proxy.take(*WRITES) == []
    sync(home, "push", "--delete")
    contents = [store.get(key) for key in store.keys()]
    assert gone not in contents
    assert b"mine" in contents and b"another push is under way" in contents
    sync("b", "pull", f"s3://{store.name}/p")
    assert files_under(Path("b/data")) == files_under(home / "data")
    assert jobs_run(make(Path("b"))) == 0


def test_failed_listing_deletes_nothing(store: Store, proxy: Proxy) -> None:
    home = pushed(store)
    (home / "data/1-0.jsonl").unlink()
    make(home)
    before = store.keys()
    proxy.inject(lambda r: "continuation-token" in r.query, error(403, "AccessDenied"), ALWAYS)
    one_key_per_page(proxy, store)
    assert "denied" in sync(home, "push", "--delete", status=1).err
    assert store.keys() == before


def test_an_empty_side_deletes_nothing(store: Store) -> None:
    home = pushed(store)
    before = store.keys(), files_under(home / "stages/1")
    assert "nothing" in sync(home, "pull", "--delete", f"{store.name}/other", status=1).err
    assert files_under(home / "stages/1") == before[1]
    shutil.rmtree(home / "stages")
    assert "nothing was deleted" in sync(home, "push", "--delete", status=1).err
    shutil.rmtree(home / "data")
    sync(home, "push", "--delete", status=1)
    assert store.keys() == before[0]


def test_pull_deletes_stage_files_but_no_input(store: Store) -> None:
    home = pushed(store)
    events(home, 1, seed=2)
    ran = jobs_run(make(home))
    sync(home, "pull", "--delete")
    assert (home / "data/2-0.jsonl").exists()
    assert jobs_run(make(home)) == ran


def test_pull_keeps_a_changed_file_unless_told(store: Store) -> None:
    home = pushed(store)
    original = (home / "data/1-0.jsonl").read_bytes()
    edited = write(home / "data/1-0.jsonl", "{}\n")
    assert "data/1-0.jsonl" in sync(home, "pull").err
    assert edited.read_text() == "{}\n"
    sync(home, "pull", "--overwrite")
    assert edited.read_bytes() == original


def test_strange_keys_write_nothing(store: Store, proxy: Proxy) -> None:
    home = pushed(store)
    entries = "".join(
        f"<Contents><Key>{key}</Key><Size>1</Size>"
        "<LastModified>2020-01-01T00:00:00Z</LastModified></Contents>"
        for key in ["p/d/", "p/../x", "p/runs/../x", "p/1/../../x"]
    )

    def with_strangers(request: Request) -> Response:
        response = proxy.forward(request)
        end = b"</ListBucketResult>"
        response.body = response.body.replace(end, entries.encode() + end)
        return response

    proxy.inject(lambda request: "list-type" in request.query, with_strangers, ALWAYS)
    before = set(os.listdir())
    sync("b", "pull", f"s3://{store.name}/p")
    assert set(os.listdir()) == before | {"b"}
    assert sorted(os.listdir("b")) == ["Makefile", "data", "pipeline.json", "stages"]
    assert "nothing to push or pull" in sync(home, "status").text


def test_inputs_from_outside_go_only_where_the_user_says(store: Store) -> None:
    events(Path("far"), 2)
    original = files_under(Path("far/data"))
    home = project("a", [{"file": "top", "identifier": "score"}], data="../far/data")
    make(home)
    sync(home, "push", store.name)
    shutil.rmtree("far")
    assert "--data" in sync("b", "pull", store.name).err
    assert not Path("far").exists()
    sync("b", "pull", store.name, "--data", "near")
    assert files_under(Path("b/near")) == original
    assert jobs_run(make(Path("b"), "DATA=near")) == 0


def test_no_inputs_and_dry_run(store: Store, proxy: Proxy) -> None:
    home = counting("a", bucket=store.name)
    make(home)
    assert "upload data/1-0.jsonl\n" in sync(home, "push", "--dry-run").text
    assert store.keys() == []
    sync(home, "push", "--no-inputs")
    assert store.keys("1/") and not store.keys("0/")
    assert "to push: 4 files" in sync(home, "status").text
    assert "download stages/1/" in sync("b", "pull", store.name, "--dry-run").text
    assert os.listdir("b") == []


def test_progress_is_drawn_only_on_a_terminal(store: Store) -> None:
    home = counting("a")
    assert sync(home, "push", f"{store.name}/quiet").err == ""
    command = f"cd a; TERM=xterm rp-s3sync push {store.name}/shown"
    assert "pushing" in run("script", "-qec", command, os.devnull).text


def test_an_abandoned_run_is_removed_after_a_day(store: Store, proxy: Proxy) -> None:
    home = pushed(store)
    store.put(f"p/runs/{'a' * 16}/graph", b"")
    store.put("p/runs/not/ours", b"")
    sync(home, "push", "--verify")
    assert len(store.keys("p/runs/")) == 2
    one_key_per_page(proxy, store)  # Its listings date from 2020.
    sync(home, "push", "--verify")
    assert store.keys("p/runs/") == ["p/runs/not/ours"]


def test_two_pushers_keep_each_others_files(store: Store, proxy: Proxy) -> None:
    first, second = counting("a", bucket=store.name), counting("b", bucket=store.name)
    sync(first, "push")
    events(first, 1, seed=2)
    events(second, 1, seed=3)

    def overtaken(request: Request) -> Response:
        sync(second, "push")
        return proxy.forward(request)

    rule = proxy.inject(lambda r: r.method == "PUT" and r.path.endswith("/catalog"), overtaken)
    sync(first, "push")
    assert rule.left == 0
    sync("c", "pull", store.name)
    assert files_under(Path("c/data")) == files_under(first / "data") | files_under(second / "data")


def test_a_damaged_stage_file_is_not_pushed(store: Store) -> None:
    home = counting("a", bucket=store.name)
    make(home)
    victim = next(home.glob("stages/2/*/1/*"))
    victim.write_bytes(victim.read_bytes().replace(b"user", b"USER"))
    sync(home, "push")
    assert store.keys("1/") and not any(b"USER" in store.get(key) for key in store.keys())
