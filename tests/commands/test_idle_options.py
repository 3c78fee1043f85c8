"""Options of another format than the one being read."""

from harness import run, write


def test_an_option_that_suits_no_input_draws_a_warning() -> None:
    write("a.jsonl", '{"n":1}\n')
    write("b.csv", "n:m\n1:2\n")
    ran = run("rp-parse", "--delimiter", ":", "a.jsonl")
    assert ran.records == [{"n": 1}] and "'delimiter' is for csv and tsv" in ran.err
    assert "'extra' is for apache" in run("rp-parse", "--extra", "x", "b.csv").err
    assert not run("rp-parse", "--delimiter", ":", "a.jsonl", "b.csv").err
