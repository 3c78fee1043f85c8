"""Options, operands and help."""

import shutil
from pathlib import Path

import pytest

from harness import ROOT, run, shell, write

NAMES = "split parse grep collate top xform join uniq combine show pivot sort match apply"
FILTERS = [f"rp-{name}" for name in NAMES.split()]


@pytest.mark.parametrize("command", FILTERS)
def test_the_examples_in_the_help_run(command: str) -> None:
    shutil.copytree(ROOT / "tests/samples", ".", dirs_exist_ok=True)
    section = run(command, "--help").text.split("\nExample")[1].split("\n\n")[0]
    examples = [line for line in section.splitlines()[1:] if not line.startswith("  #")]
    assert examples
    for example in examples:
        ran = shell(example)
        assert command in example and ran.err == "" and (ran.out or " -o " in example)
    assert run(command, "--version").text.startswith(f"{command} (Ripplemake) ")


@pytest.mark.parametrize(
    "command, message",
    [
        ("rp-parse --fromat lines", "--format"),
        ("rp-parse --format apach", "apache"),
        ("rp-parse --format", "format"),
        ("rp-parse -Z", "-Z"),
        ("rp-parse --bad maybe", "skip"),
        ("rp-parse -j 0", "jobs"),
        ("rp-parse --memory lots", "lots"),
        ("rp-parse --part 3/2", "3/2"),
        ("rp-parse --range 5", "5"),
        ("rp-parse --regex (a)", "named group"),
        ("rp-grep", "expression"),
        ("rp-top", "--key"),
        ("rp-top -k a -n -1", "-1"),
        ("rp-top -k a --lowest=no", "takes no value"),
        ("rp-collate -k a=x", "a=x"),
        ("rp-collate -a summ,a", "sum"),
        ("rp-collate -a sum", "sum,FIELD"),
        ("rp-collate -a perc,101,a", "0 to 100"),
        ("rp-collate -k count", "two output fields"),
        ("rp-show --csv --tsv", "one of"),
        ("rp-split --parts 2 --chunk-size 1K", "not both"),
    ],
)
def test_a_usage_error_exits_2(command: str, message: str) -> None:
    ran = run(*command.split(), status=2)
    assert ran.err.startswith(command.split()[0] + ": ") and message in ran.err and not ran.out


def test_a_value_may_be_joined_to_its_letter() -> None:
    write("in", '{"a":{"b":1}}\n{"a":{"b":2}}\n')
    run("rp-sort", "-ka.b=-n", "-o./out", "-j1", "in")
    assert run("cat", "out").records == [{"a": {"b": 2}}, {"a": {"b": 1}}]


@pytest.mark.parametrize("value", ["--", "-ka.b", "--key", "\x01"])
def test_a_value_may_be_any_word(value: str) -> None:
    run("rp-sort", "-k", "a", "-o", value, stdin='{"a":1}\n')
    assert Path(value).read_text() == '{"a":1}\n'


def test_any_file_name_works() -> None:
    names = ["a b", "09:30.log", "a$b", "it's", "#1", "50%", "-x", "é", "a\nb", "a,b", "\udce9"]
    for number, name in enumerate(names):
        write(name, f"{number}")
    assert run("rp-combine", "--", *names).records == list(range(len(names)))
    ranges = run("rp-split", "--", *names).out
    assert run("rp-combine", "--files-from", "-", stdin=ranges).records == list(range(len(names)))


def test_a_list_of_inputs_keeps_its_order() -> None:
    names = [str(write(f"in/{number}", f"{number}\n")) for number in range(300, 0, -1)]
    ran = run("rp-combine", "-j", 4, "--files-from", write("list", "\n".join(names)))
    assert ran.records == list(range(300, 0, -1))
    assert run("rp-combine", "--files-from", write("none", ""), stdin="1\n").out == b""
