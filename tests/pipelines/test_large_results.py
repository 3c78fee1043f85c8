"""A large result is a second name of its stage file."""

from pathlib import Path

from project import Project


def test_an_edit_of_a_linked_result_reaches_no_later_result() -> None:
    project = Project([{"file": "sort", "identifier": "n", "chunk_size": "4M"}])
    lines = [f'{{"n":{n * 7919 % 20011},"pad":"{"x" * 900}"}}\n' for n in range(20011)]
    project.write("data/a.jsonl", "".join(lines))
    expected = "".join(sorted(lines, key=lambda line: int(line[5:line.index(",")]))).encode()
    result = Path("out/result.jsonl")

    project.make("-j2")
    assert result.read_bytes() == expected
    assert result.stat().st_nlink == 2
    assert project.make().ran == 0

    project.make("RESULT=other.jsonl")
    with result.open("r+b") as edited:
        edited.write(b'{"m"')
    assert Path("other.jsonl").read_bytes() == expected

    assert project.make("RESULT=third.jsonl").ran == 1
    assert Path("third.jsonl").read_bytes() == expected
    assert result.read_bytes().startswith(b'{"m"')
    project.make()
    assert result.read_bytes() == expected
