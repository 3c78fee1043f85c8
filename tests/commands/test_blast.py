"""The blocks that ssw-align prints."""

from harness import run, shell, write

PLAIN = "target_name: 5\nquery_name: q:1\noptimal_alignment_score: 31\tstrand: +\n\n"
DRAWN = "target_name: t\noptimal_alignment_score: 40\n\nTarget: 1 AC 2\n   ||\nQuery: 1 AC 2\n\n"


def test_fields() -> None:
    assert run("rp-parse", write("a.blast", PLAIN.rstrip())).records == [
        {
            "target_name": "5",
            "query_name": "q:1",
            "optimal_alignment_score": 31,
            "strand": "+",
            "score": 31,
        }
    ]


def test_a_drawing_stays_with_its_block() -> None:
    write("a.blast", PLAIN + DRAWN + PLAIN)
    ranges = "rp-split --chunk-size 1 a.blast"
    assert shell(f"{ranges} | rp-top -k score -n 2 --files-from -").text == DRAWN + PLAIN


def test_glued_blocks_and_other_text_are_refused() -> None:
    glued = write("a.blast", PLAIN + PLAIN[:-1] + PLAIN)
    assert "a.blast:5: 'target_name: 5' is no new" in run("rp-parse", glued, status=1).err
    assert "b.blast:1: 'hello'" in run("rp-parse", write("b.blast", "hello"), status=1).err
