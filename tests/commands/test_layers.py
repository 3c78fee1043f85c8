"""Each folder of lib/ includes only those above it in the architecture's table."""

import re

from harness import ROOT


def test_includes_go_one_way() -> None:
    layers = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert sorted(layers) == sorted(path.name for path in (ROOT / "lib").iterdir())
    for rank, layer in enumerate(layers):
        for source in (ROOT / "lib" / layer).rglob("*.*"):
            included = re.findall(r'^#include "(\w+)/', source.read_text(), re.M)
            assert set(included) <= set(layers[:rank + 1]), source
