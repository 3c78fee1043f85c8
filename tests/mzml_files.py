"""Making small mzML files, and checking written ones with an independent parser."""

import hashlib
import re
from typing import Iterable
from xml.etree import ElementTree

NAMESPACE = "{http://psi.hupo.org/ms/mzml}"


def param(accession: int, value: object, more: str = "") -> str:
    return f'<cvParam cvRef="MS" accession="MS:{accession}" name="n" value="{value}"{more}/>'


def spectrum(name: str, *params: str) -> str:
    inside = "".join(f"  {line}\n" for line in params)
    return f'<spectrum index="7" id="{name}" defaultArrayLength="0">\n{inside}</spectrum>\n'


def document(spectra: Iterable[str], run_id: str = "r", after: str = "") -> str:
    """Without an index, and with a wrong count. The first spectrum is on line 8."""
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<mzML xmlns="http://psi.hupo.org/ms/mzml" version="1.1.0">\n'
        '<referenceableParamGroupList count="1">\n'
        f'<referenceableParamGroup id="ms2">{param(1000511, 2)}</referenceableParamGroup>\n'
        "</referenceableParamGroupList>\n"
        f'<run id="{run_id}">\n'
        '<spectrumList count="99" defaultDataProcessingRef="p">\n'
        f"{''.join(spectra)}</spectrumList>\n{after}</run>\n</mzML>\n"
    )


def checked_ids(text: bytes) -> list[str]:
    """The ids of the spectra, once count, numbers, offsets and checksum have proved right."""
    root = ElementTree.fromstring(text)
    spectra = list(root.iter(NAMESPACE + "spectrum"))
    for listed in root.iter(NAMESPACE + "spectrumList"):
        assert listed.get("count") == str(len(spectra))
    assert [s.get("index") for s in spectra] == [str(i) for i in range(len(spectra))]
    starts = [found.start() for found in re.finditer(rb"<spectrum\s", text)]
    assert [(o.get("idRef"), o.text) for o in root.iter(NAMESPACE + "offset")] == [
        (s.get("id"), str(start)) for s, start in zip(spectra, starts)
    ]
    assert root.findtext(NAMESPACE + "indexListOffset") == str(text.index(b"<indexList "))
    summed = text[: text.index(b"<fileChecksum>")] + b"<fileChecksum>"
    assert root.findtext(NAMESPACE + "fileChecksum") == hashlib.sha1(summed).hexdigest()
    return [s.attrib["id"] for s in spectra]
