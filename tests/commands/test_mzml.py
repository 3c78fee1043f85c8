"""mzML: fields, files that are valid on their own, and refusals."""

import gzip
from pathlib import Path

import pytest

from harness import run, shell, write
from mzml_files import checked_ids, document, param, spectrum

THREE = document(spectrum(f"scan={n}", param(1000285, n)) for n in (1, 2, 3))


def test_fields() -> None:
    first = spectrum(
        "a&amp;&#233;>",
        '<referenceableParamGroupRef ref="ms2"/>',
        param(1000285, "1.5e06"),
        f"<!-- {param(1000504, 1)} -->",
        param(1000504, "445.25"),
        param(1000016, "1.5", ' unitAccession="UO:0000031"'),
        f"<selectedIon>{param(1000744, 500)}{param(1000744, 600)}</selectedIon>",
    )
    path = write("a.mzML", document([first, "<spectrum id='b'/>"]))
    nothing = dict.fromkeys(["id", "ms_level", "tic", "mass", "precursor_mz", "rt"])
    assert run("rp-parse", path).records == [
        {"id": "a&é>", "ms_level": 2, "tic": 1.5e6, "mass": 445.25, "precursor_mz": 500, "rt": 90},
        nothing | {"id": "b"},
    ]
    assert checked_ids(run("rp-combine", path).out) == ["a&é>", "b"]


@pytest.mark.parametrize("text", [THREE, THREE.replace("\n", ""), THREE.replace("\n", "\r\n")])
def test_every_file_written_has_a_true_index(text: str) -> None:
    write("a.mzML", text)
    run("rp-split", "--chunk-size", 1, "--dir", "d", "a.mzML")
    assert checked_ids(Path("d/000002.mzML").read_bytes()) == ["scan=2"]
    assert shell("rp-combine d/*").out == run("rp-combine", "a.mzML").out
    assert checked_ids(shell("rp-top -k tic -n 2 d/*").out) == ["scan=3", "scan=2"]
    assert checked_ids(shell("rp-grep 'tic > 3' a.mzML").out) == []
    assert shell("rp-grep 'tic > 3' a.mzML | rp-parse --format mzml").out == b""


def test_a_file_cut_anywhere_is_refused() -> None:
    after_spectra = THREE.index("</spectrumList>")
    for size in [*range(1, len(THREE) - 1, 7), after_spectra - 1, after_spectra]:
        error = run("rp-parse", write("a.mzML", THREE[:size]), status=1).err
        assert error.startswith("rp-parse: a.mzML:") and "cut short" in error


def test_the_last_range_of_a_cut_file_is_refused() -> None:
    cut = THREE[: THREE.index("</spectrumList>")].encode()
    for path in (write("a.mzML", cut), write("a.mzML.gz", gzip.compress(cut))):
        command = f"rp-split --chunk-size 1 {path} | rp-parse --files-from -"
        assert f"{path}:16: is cut short" in shell(command, status=1).err


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('value="2"/>\n</spectrum>', 'value="2">\n</spectrum>', "13: </spectrum> does not close"),
        ('value="2"/>\n</spectrum>', 'value="2"/>\n', "11: the spectrum is cut short"),
        ('id="scan=2"', "", "11: the spectrum has no id"),
        ('id="scan=2"', "id=2", "11: the tag <spectrum is malformed"),
    ],
)
def test_a_malformed_spectrum_is_named_and_can_be_skipped(old: str, new: str, message: str) -> None:
    path = write("a.mzML", THREE.replace(old, new))
    assert f"a.mzML:{message}" in run("rp-parse", path, status=1).err
    assert checked_ids(run("rp-combine", "--bad", "skip", path).out) == ["scan=1", "scan=3"]


def test_other_text_is_refused() -> None:
    for text in ("<mzXML></mzXML>", "a,b\n", THREE + THREE):
        assert "a.mzML:" in run("rp-parse", write("a.mzML", text), status=1).err


def test_leaving_out_chromatograms_is_reported() -> None:
    after = '<chromatogramList count="1"><chromatogram id="tic"/></chromatogramList>\n'
    path = write("a.mzML", document([spectrum("s")], after=after))
    assert "a.mzML: its chromatograms are not records" in run("rp-combine", path).err
    assert run("rp-parse", path).err == ""


def test_different_runs_are_not_put_under_one_header() -> None:
    files = [write(f"{name}.mzML", document([spectrum("s")], name)) for name in "ab"]
    assert "the runs 'a' and 'b' have different" in run("rp-combine", *files, status=1).err
    assert len(run("rp-combine", "--parse", *files).records) == 2
