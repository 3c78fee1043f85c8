"""For every format and chunk size, cutting and joining keeps each record once, and in order."""

import random

import pytest

from format_files import KINDS, make_file, names_and_keys
from harness import shell


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("form", KINDS)
def test_split_then_combine(form: str, seed: int) -> None:
    rng = random.Random(f"{form}{seed}")
    path, expected = make_file(rng, form)
    split, combine = f"rp-split --format {form}", f"rp-combine --format {form}"
    whole = shell(f"{combine} {path}").out
    assert names_and_keys(form, whole) == expected
    size = rng.choice([1, 7, 64, 500] if len(expected) < 100 else [20_000, 131_072])
    parts = rng.randint(2, 9)
    each_part = f"for k in $(seq {parts}); do {combine} --part $k/{parts} {path} -o p/$k; done"
    for script in (
        f"{split} --chunk-size {size} {path} | {combine} --files-from -",
        f"{split} --parts {parts} {path} | {combine} --files-from -",
        f"{split} --chunk-size {size} --dir d {path} | {combine} --files-from -",
        f"{each_part}; {combine} p/*",
    ):
        assert shell(script).out == whole, script


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", KINDS)
def test_sort_equals_a_simple_stable_sort(form: str, seed: int) -> None:
    rng = random.Random(f"sort{form}{seed}")
    path, pairs = make_file(rng, form)
    descending = seed % 2 == 1
    key = KINDS[form].key_field + ("=-n" if descending else "")
    sort = f"rp-sort --format {form} -k {key}"
    whole = shell(f"{sort} {path}").out
    assert names_and_keys(form, whole) == sorted(pairs, key=lambda p: p[1], reverse=descending)
    size = rng.choice([1, 64, 500] if len(pairs) < 100 else [20_000, 131_072])
    ranges = f"rp-split --format {form} --chunk-size {size} {path}"
    assert shell(f"{ranges} | {sort} --memory 1M --files-from -").out == whole
