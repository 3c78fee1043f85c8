"""Random files of every format, whose records have a name and a sort key."""

import gzip
import random
from dataclasses import dataclass
from typing import Callable

from harness import jsonl, run, write
from mzml_files import document, param, spectrum


def noise(rng: random.Random, alphabet: str, size: int) -> str:
    return "".join(rng.choices(alphabet, k=size))


def wrapped(text: str, width: int) -> str:
    return "\n".join(text[at:at + width] for at in range(0, len(text), width)) + "\n"


def table_row(delimiter: str) -> Callable[[random.Random, str, int, int], str]:
    def row(rng: random.Random, name: str, key: int, size: int) -> str:
        quoted = '"' + noise(rng, f'a\n"{delimiter}', size).replace('"', '""') + '"'
        cell = rng.choice([quoted, quoted, "", "x" + noise(rng, 'a"', size)])
        return delimiter.join([name, cell, str(key)]) + "\n"

    return row


def fastq_read(rng: random.Random, name: str, key: int, size: int) -> str:
    width = rng.choice([2, 100])
    bases, quality = (wrapped(noise(rng, letters, key), width) for letters in ("ACGT", "@+I"))
    return f"@{name} {'d' * size}\n{bases}+\n{quality}"


@dataclass
class Kind:
    """`record` spells a record from its name, its sort key and an amount of filling."""

    name_field: str
    key_field: str
    record: Callable[[random.Random, str, int, int], str]
    file: Callable[[list[str]], str] = "".join


KINDS = {
    "jsonl": Kind("id", "k", lambda _, n, k, size: jsonl([{"id": n, "k": k, "t": "\n" * size}])),
    "apache": Kind(
        "host",
        "bytes",
        lambda _, n, k, size: f'{n} - - [10/Oct/2000:13:55:36 -0700] "GET /{"a" * size}" 200 {k}\n',
    ),
    "csv": Kind("id", "k", table_row(","), lambda rows: "Title\n\nid,t,k\n" + "".join(rows)),
    "tsv": Kind("id", "k", table_row("\t"), lambda rows: "id\tt\tk\n" + "".join(rows)),
    "fasta": Kind(
        "id", "length", lambda _, n, k, size: f">{n} {'>' * size}\n{wrapped('A' * k, 3)}"
    ),
    "fastq": Kind("id", "length", fastq_read),
    "mzml": Kind(
        "id",
        "tic",
        lambda _, n, k, size: spectrum(n, param(1000285, k), f"<binary>{'A' * size}</binary>"),
        document,
    ),
    "blast": Kind(
        "query_name",
        "score",
        lambda _, n, k, size: f"query_name: {n}\noptimal_alignment_score: {k}\tt: {'a' * size}\n\n",
    ),
}


def make_file(rng: random.Random, form: str) -> tuple[str, list[tuple[str, int]]]:
    """Some files span several blocks, with a record longer than one."""
    count, longest = rng.choice([(1, 5), (40, 5), (40, 300), (2000, 200_000)])
    expected = [(f"r{number}", rng.randrange(9)) for number in range(count)]
    sizes = [rng.randrange(min(longest, 100)) for _ in expected]
    sizes[rng.randrange(count)] = longest
    kind = KINDS[form]
    text = kind.file([kind.record(rng, *pair, size) for pair, size in zip(expected, sizes)])
    data = text.replace("\n", rng.choice(["\n", "\r\n"])).encode()
    if rng.random() < 0.3:
        data = data.removesuffix(b"\n").removesuffix(b"\r")
    if rng.random() < 0.3:
        return str(write("in.gz", gzip.compress(data, 1))), expected
    return str(write("in", data)), expected


def names_and_keys(form: str, data: bytes) -> list[tuple[str, int]]:
    records = run("rp-parse", "--format", form, stdin=data).records
    return [(record[KINDS[form].name_field], record[KINDS[form].key_field]) for record in records]
