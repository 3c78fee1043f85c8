"""JSON lines as other programs write them."""

import pytest

from harness import run


def test_half_a_surrogate_pair_reads_as_its_spelling() -> None:
    texts = [r"a\ud83d", r"\ude00\ud83d\ude00", r"\\ud83d\u00e9", r"\ud83d\u0041"]
    lines = "".join(f'{{"s":"{text}","big":1e400}}\n' for text in texts)
    assert run("rp-parse", stdin=lines).text == lines
    assert {group["s"] for group in run("rp-collate", "-k", "s", stdin=lines).records} == {
        r"a\ud83d", "\\ude00\U0001f600", r"\ud83dé", r"\ud83dA"
    }


@pytest.mark.parametrize("number", ["1e-4100", "0." + "0" * 4100 + "1"], ids=["short", "long"])
@pytest.mark.parametrize("command", ["rp-parse", "rp-show", "rp-sort -k a", "rp-grep length(a)"])
def test_a_tiny_number_in_a_container_has_its_line(number: str, command: str) -> None:
    lines = f'{{"a":[1e-400]}}\n{{"a":[{number}]}}\n'
    assert ":2: a JSON number is" in run(*command.split(), stdin=lines, status=1).err


@pytest.mark.parametrize(
    "line, message",
    [
        (b'{"n": NaN}', "NaN and Infinity are not JSON"),
        (b'{"n":-Infinity}', "NaN and Infinity are not JSON"),
        (b'{"n":1},', "a comma too many"),
        ('{"n":1}'.encode("utf-16-le"), "--encoding UTF-16LE"),
    ],
)
def test_a_habit_is_named(line: bytes, message: str) -> None:
    assert message in run("rp-parse", stdin=line, status=1).err
