"""CSV and TSV: typing, spreadsheet exports, and files that are valid on their own."""

import csv
import io
import random
from typing import Any

import pytest

from harness import jsonl, run, shell, write

PEOPLE = [{"name": "Ann", "city": "Köln", "n": 2}, {"name": "Bo", "city": "Oslo", "n": 10}]
BODY = "name,city,n\nAnn,Köln,2\nBo,Oslo,10\n"
COMET = "CometVersion 2019.01\tout\t01/02/2027, 03:04:05 PM\tdb.fasta\n"
COMET_HEADER = "scan\tnum\tcharge\tmass\te-value\txcorr\tpeptide\tprotein\tmods\n"


def parse(text: str | bytes, *options: str, name: str = "t.csv") -> list[Any]:
    return run("rp-parse", *options, write(name, text)).records


def test_cells_are_typed() -> None:
    text = 'a,b,c,d,e,f,g\n007,-1.50,,"12",1e3,TRUE, 5 \n'
    assert run("rp-parse", write("t.csv", text)).text == (
        '{"a":"007","b":-1.50,"c":null,"d":12,"e":1e3,"f":"TRUE","g":5}\n'
    )
    assert parse("a,b,c\n1,2,\n", "--strings") == [{"a": "1", "b": "2", "c": ""}]
    assert parse("a,b,c d\n1,2,3\n", "--strings=a,`c d`") == [{"a": "1", "b": 2, "c d": "3"}]


EXPORTS = {
    "semicolons": BODY.replace(",", ";"),
    "tabs": BODY.replace(",", "\t"),
    "bars": BODY.replace(",", "|"),
    "sep": "sep=:\r\n" + BODY.replace(",", ":"),
    "sep saved again": "SEP=;;;\n" + BODY.replace(",", ";"),
    "sep before the bom": "sep=,\n\ufeff" + BODY,
    "powershell": "#TYPE System.Management.Automation.PSCustomObject\n" + BODY,
    "bom and crlf": "\ufeff" + BODY.replace("\n", "\r\n"),
    "cr": BODY.replace("\n", "\r"),
    "no last line end": BODY.rstrip(),
    "title": "Sales report\n" + BODY,
    "title with a comma": "Sales, 2026\n\n" + BODY,
    "title over semicolons": "Sales, 2026\n" + BODY.replace(",", ";"),
    "title as a row": "Sales;;\nMade;today;\n;;\n" + BODY.replace(",", ";"),
    "empty rows": "\n,,\n" + BODY.replace("\n", "\n\n,,\n , ,\n"),
    "padding": BODY.replace(",", " , "),
    "padded quotes": 'name, "city", n\nAnn, "Köln", 2\n"Bo" , "Oslo", 10\n',
    "all quoted": '"name";"city";"n"\n"Ann";"Köln";"2"\n"Bo";"Oslo";"10"\n',
    "trailing delimiters": BODY.replace("\n", ",,,,\n"),
    "trailing delimiter on rows": "name,city,n\nAnn,Köln,2,\nBo,Oslo,10,\n",
    "trailing delimiter on header": "name,city,n,\nAnn,Köln,2\nBo,Oslo,10\n",
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_export_reads_right_and_so_do_its_chunks(kind: str) -> None:
    assert parse(EXPORTS[kind]) == PEOPLE
    assert run("rp-collate", "-k", "city", "-a", "sum,n", "t.csv").records == [
        {"city": person["city"], "sum_n": person["n"]} for person in PEOPLE
    ]
    assert shell("rp-split --chunk-size 1 --dir d t.csv >list; rp-parse d/*").records == PEOPLE


def test_options_settle_the_rest_and_are_not_needed_again() -> None:
    write("t.csv", "x,y\n1,2\nname:n\nKöln, Süd:-1.234,5\n".encode("latin-1"))
    options = "--skip-lines 2 --delimiter : --decimal-comma --encoding latin1"
    assert shell(f"rp-combine {options} t.csv").text == 'name,n\n"Köln, Süd",-1234.5\n'


def test_odd_column_names() -> None:
    assert parse(",a,a,a_2,\n1,2,3,4,5\n") == [
        {"column_1": 1, "a": 2, "a_3": 3, "a_2": 4, "column_5": 5}
    ]
    assert parse(",value\nx,y\nz,w\n")[0] == {"column_1": "x", "value": "y"}
    assert parse("id\nsp|P1|A\nsp|P2|B\n") == [{"id": "sp|P1|A"}, {"id": "sp|P2|B"}]


@pytest.mark.parametrize(
    "text, message",
    [
        ("a,b\n1,2,3\n", "t.csv:2: has 3 cells, but the header has 2"),
        ("a,b\nx,y,z\nu,v,w\n", "t.csv:2: has 3 cells"),
        ("id,text\nab,hi, big, world\ncd,one, two, three\n", "t.csv:2: has 4 cells"),
        ("id,text\nab,hi, big, world\ncd,1, 2, 3\n", "t.csv:2: has 4 cells, but the header has 2"),
        ("text\nhi, big, world\none, two, three\n", "t.csv:2: has 3 cells"),
        ("Sales,,\nregion,2023,2024\nN,1,2\n", "t.csv:1: this row could be a title or the header"),
        ("Sales,\n,\nregion,2023\nN,1\n", "give --skip-lines 2 to skip it"),
        ("Sales,north,,\na,b,c,d\n1,2,3,4\n", "give --skip-lines 1 to skip it"),
        ("Sales,\nname,n\nAnn,2\n", "give --skip-lines 1 to skip it"),
        ("Sales,,\r,,\rregion,2023,2024\rN,1,2\r", "give --skip-lines 2 to skip it"),
        ('a, b\n1, "x\n', "t.csv:2: a quote is not closed"),
        ("a,b\nw,x,y,z\n", "t.csv:2: has 4 cells"),
        ("name\nSmith, John\nDoe, Jane\n", "t.csv:2: has 2 cells, but the header has 1"),
        ('Title\n\na,b\n1,"x\ny"\n3\n', "t.csv:6: has 1 cell,"),
        ("a,b\r1,2\r3\r", "t.csv:3: has 1 cell,"),
        ('a,b\n1,"x\n2,y\n', "t.csv:2: a quote is not closed"),
        ('a,b\n1,"x \\"y\\" z"\n', "t.csv:2: a quote inside a quoted cell is not doubled"),
        ('"a,b\n1,2\n', "t.csv:1: a quote in the header"),
        ("a;b,c\n1;2,3\n", "t.csv:1: both ',' and ';' could separate"),
        (b"a,b\n1,K\xf6ln\n", "t.csv:2: 'K\\xf6ln' in column 'b' is not UTF-8"),
        (b"a,\xf6\n1,2\n", "--encoding"),
    ],
)
def test_bad_input_names_its_place_and_cause(text: str | bytes, message: str) -> None:
    assert message in run("rp-parse", write("t.csv", text), status=1).err


def test_a_space_may_come_before_an_opening_quote() -> None:
    rows = [{"a": 1, "b": "x, y"}, {"a": 2, "b": 'p\n"q"'}]
    for header in ("a,b", "a, b"):
        assert parse(f'{header}\n1, "x, y"\n2,  "p\n""q"""\n') == rows
        assert shell("rp-split --chunk-size 1 t.csv | rp-parse --files-from -").records == rows
    assert parse('a\tb\n "x\ty"\n', name="t.tsv") == [{"a": ' "x', "b": 'y"'}]


def test_spaces_may_separate_thousands() -> None:
    text = "k;v\na;1\u00a0234,5\nb;2\u202f000\nc;3 000,5\nd;555 123\n"
    assert [row["v"] for row in parse(text, "--decimal-comma")] == [1234.5, 2000, 3000.5, "555 123"]
    assert "--decimal-comma" in run("rp-parse", "t.csv", status=1).err


def test_a_cut_row_does_not_swallow_its_neighbours() -> None:
    assert parse('a,b\n1,"x\n2,y\n3,"z"\n', "--bad", "skip") == [
        {"a": 2, "b": "y"},
        {"a": 3, "b": "z"},
    ]


def test_a_decimal_comma_is_never_guessed() -> None:
    write("t.csv", "k;v\na;1,5\nb;10,25\nc;1.002\n")
    write("u.csv", "k,v\nd,1\n")
    for command in ("rp-collate -a sum,v", "rp-top -k v", "rp-grep 'v > 1'", "rp-parse"):
        error = shell(f"{command} t.csv", status=1).err
        assert "t.csv:2: '1,5' in column 'v'" in error and "--decimal-comma" in error
    assert "--decimal-comma" in shell("rp-combine t.csv u.csv", status=1).err
    assert shell("rp-collate --decimal-comma -a sum,v t.csv").records == [{"sum_v": 1013.75}]
    assert shell("rp-top --decimal-comma -k v -n 2 t.csv").text == "k;v\nc;1002\nb;10.25\n"
    assert shell("rp-parse --strings=v t.csv").records[0] == {"k": "a", "v": "1,5"}
    write("p.csv", "k;v\na;1.5\n")
    assert "decimal point" in shell("rp-parse --decimal-comma p.csv", status=1).err


def test_files_are_aligned_by_name() -> None:
    write("a.csv", 'qty,price\r\n1,"2.50"\r\n')
    write("b.csv", "price;note;qty\n3;x,y;4\n")
    write("empty.csv", "")
    assert run("rp-combine", "empty.csv", "a.csv", "b.csv").text == (
        'qty,price,note\n1,"2.50",\n4,3,"x,y"\n'
    )


def test_rows_keep_their_bytes_and_the_header_stays() -> None:
    text = '"a";b\n"x ""y""";2.50\n5" disk;1e3\n'
    assert run("rp-combine", write("t.csv", text), "t.csv").text == text + text[6:]
    assert run("rp-grep", "b < 0", "t.csv").text == '"a";b\n'
    assert run("rp-combine", "--format", "csv", stdin="a,b").text == "a,b\n"


def test_comet_output_combines() -> None:
    rows = [f"{scan}\t1\t2\t900.5\t1.2E-03\t2.5\tPEPTIDE\tsp|P1\t-\t\n" for scan in (7, 8)]
    for number, body in enumerate(["", *rows]):
        write(f"{number}.txt", COMET + COMET_HEADER + body)
    combined = run("rp-combine", "--format", "confidence", "0.txt", "1.txt", "2.txt").text
    assert combined == COMET_HEADER + "".join(rows)
    assert [row["e-value"] for row in parse(combined, name="all.tsv")] == [0.0012, 0.0012]


def test_plain_tsv_may_hold_quotes_in_any_order() -> None:
    texts = ['5" disk', 'ends"', '"Hi" she said', '"open']
    write("t.tsv", "n\tt\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [row["t"] for row in run("rp-parse", "t.tsv").records] == texts
    backwards = shell("rp-top -k n t.tsv | rp-parse --format tsv").records
    assert [row["t"] for row in backwards] == texts[::-1]


def awkward_text(rng: random.Random) -> str:
    return "x" + "".join(rng.choices('ab,;|\t"\n\r é', k=rng.randrange(6))) + "y"


@pytest.mark.parametrize("seed", range(24))
def test_awkward_tables_match_python_and_read_back_row_by_row(seed: int) -> None:
    rng = random.Random(seed)
    name, delimiter = [("t.csv", ","), ("t.csv", ";"), ("t.tsv", "\t"), ("t.csv", ":")][seed % 4]
    names = [f"{awkward_text(rng)}{i}" for i in range(1 + seed % 3)]
    rows = [[awkward_text(rng) for _ in names] for _ in range(30)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([names, *rows])
    expected = [dict(zip(names, row)) for row in rows]
    options = ["--delimiter", delimiter, "--skip-lines", "0"]
    assert parse(text.getvalue(), *options, name=name) == expected
    run("rp-split", *options, "--chunk-size", rng.choice([1, 60]), "--dir", "d", name)
    assert shell("rp-parse d/*").records == expected
    assert shell(f"rp-combine d/* -o all{name}; rp-parse all{name}").records == expected
    for style in ("csv", "tsv"):
        shown = shell(f"rp-show --{style} | rp-parse --format {style}", stdin=jsonl(expected))
        assert shown.records == expected


@pytest.mark.parametrize("seed", range(12))
def test_stray_quotes_read_alike_at_any_chunk_size(seed: int) -> None:
    rng = random.Random(seed)
    name, delimiter = [("t.csv", ","), ("t.tsv", "\t")][seed % 2]
    pieces = ["a", "b", " ", '"', '"', delimiter, delimiter, "\n", "\r\n"]
    write(name, f"p{delimiter}q\n1{delimiter}2\n" + "".join(rng.choices(pieces, k=3000)))
    command = "rp-parse --bad skip --skip-lines 0"
    whole = shell(f"{command} {name}").records
    assert len(whole) > 20
    for size in (1, 17, 200):
        ranges = f"rp-split --skip-lines 0 --chunk-size {size} {name}"
        assert shell(f"{ranges} | {command} --files-from -").records == whole
    copied = f"rp-combine --bad skip --skip-lines 0 {name} | rp-parse --format {name[2:]}"
    assert shell(copied).records == whole


def test_a_sparse_header_is_kept_and_reads_back() -> None:
    assert [row["name"] for row in parse("name,\nada,\nbo,x\ncy,7\n")] == ["ada", "bo", "cy"]
    assert len(parse("name,\nada,x\nbo,5\n", "--skip-lines", "0")) == 2
    assert parse("Sales,,\nregion,2023,2024\nN,1,2\n", "--skip-lines", "1") == [
        {"region": "N", "2023": 1, "2024": 2}
    ]
    kept = shell("rp-combine --skip-lines 0 t.csv | rp-parse --format csv").records
    assert [row["Sales"] for row in kept] == ["region", "N"]


@pytest.mark.parametrize(
    "texts",
    [["192.168.100.200"], ["192.168.001.001"], ["1.100.200", "1.2.3"], ["2.100", "2.10"],
     ["31.12.2026", "01.02.2027"]],
)
def test_a_decimal_comma_leaves_dotted_text_alone(texts: list[str]) -> None:
    write("t.csv", "t;v\n" + "".join(f"{text};1,5\n" for text in texts))
    assert shell("rp-sort -k v --decimal-comma t.csv").text == "t;v\n" + "".join(
        f"{text};1.5\n" for text in texts
    )


def test_billions_are_not_addresses() -> None:
    rows = parse("k;v\na;1.000.000.000\nb;1.234.567.890\nc;1.100.100.100,5\n", "--decimal-comma")
    assert [row["v"] for row in rows] == [10**9, 1234567890, 1100100100.5]


def test_a_mistyped_text_column_draws_a_warning() -> None:
    assert "'zpi'" in run("rp-parse", "--strings=zpi", write("t.csv", "zip,n\n1,2\n")).err
    assert not run("rp-parse", "--strings=zip", "t.csv").err
