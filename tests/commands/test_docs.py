"""The `sh` blocks of the manual run in order, and print the `text` block that follows them."""

import re
import shutil

import pytest

from harness import ROOT, shell

PAGES = [
    "../README",
    "commands",
    "expressions",
    "formats",
    "pipelines",
    "stage-directory",
    "watching",
    "applications",
    "sorting",
]
EXAMPLE = re.compile(r"^```sh\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.M | re.S)


@pytest.mark.parametrize("page", PAGES)
def test_examples(page: str) -> None:
    shutil.copytree(ROOT / "tests/samples", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "data", "data")
    examples = list(EXAMPLE.finditer((ROOT / f"docs/{page}.md").read_text()))
    assert examples
    for script, printed in (example.groups() for example in examples):
        ran = shell(script)
        assert printed is None or ran.text == printed, script
