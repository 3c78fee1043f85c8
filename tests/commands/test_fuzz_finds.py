"""What `make fuzz` has found."""

import pytest

from harness import run, shell, write

LOG = '192.0.2.1 - - [10/Oct/2000:13:55:36 -0700] "GET / HTTP/1.1" 200 1 "-" "-"'


@pytest.mark.parametrize("neighbour", [b"", b"\xff\n"])
def test_a_bare_extra_field_is_unescaped_whatever_is_near(neighbour: bytes) -> None:
    text = f"{LOG} a\\\\b\n".encode() + neighbour
    (record,) = run("rp-parse", "--format", "apache", "--extra", "x", stdin=text).records
    assert record["x"] == "a\\b"


def test_a_stray_cr_in_a_table_is_no_line() -> None:
    write("t.csv", "a,b\n" + "1,2\r3,4\r5,6\r7,8\n" * 100_000 + "9\n")
    assert "t.csv:100002: " in run("rp-collate", "t.csv", status=1).err


@pytest.mark.parametrize(
    "name, text",
    [
        ("t.csv", "a;\t\nb;c;d\ne;f\n"),
        ("t.csv", "column_3;;\n;;x\na\n"),
        ("t.tsv", '"\ufeffa"\t\t\n1\n'),
        ("t.blast", "\n\ufeff\n\na: 1\n\n\ufeffa: 2\n"),
    ],
)
def test_a_written_file_reads_back(name: str, text: str) -> None:
    records = run("rp-parse", write(name, text)).records
    assert records
    assert shell(f"rp-combine {name} -o out-{name}; rp-parse out-{name}").records == records


@pytest.mark.parametrize("start", ["<mzML><mzML>", "<mzML><a>", "<indexedmzML><indexedmzML><mzML>"])
def test_an_mzml_header_that_cannot_be_written_again_is_refused(start: str) -> None:
    path = write("a.mzML", f'{start}<run><spectrumList><spectrum id="a"/>')
    assert "does not belong here" in run("rp-combine", path, status=1).err


def test_an_unclosed_encoding_leaves_the_rest_of_an_mzml_header_alone() -> None:
    start = '<?xml encoding="utf-16?><!-- " -->'
    assert run("rp-combine", write("a.mzML", start + "<mzML><run/></mzML>")).text.startswith(start)


def test_a_drawing_is_no_blast_block() -> None:
    path = write("a.blast", "Target: 1\n\na: 1\n")
    assert "a.blast:1: a drawing" in run("rp-parse", path, status=1).err


def test_mzml_that_ends_before_its_last_spectrum_is_refused_at_any_cut() -> None:
    one = '<spectrum id="a"/>'
    write("a.mzML", f"<mzML><run><spectrumList>{one}</spectrumList></run></mzML>{one * 9}")
    ranges = "rp-split --chunk-size 1 a.mzML | sed -n 1p"
    assert "spectra follow" in shell(f"{ranges} | rp-parse --files-from -", status=1).err
