"""Running the real commands."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterable

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("RP_BIN", ROOT / "build/bin"))
SANITIZED = "RP_SANITIZER" in os.environ


@dataclass
class Ran:
    status: int
    out: bytes
    err: str

    @property
    def text(self) -> str:
        return self.out.decode()

    @property
    def records(self) -> list[Any]:
        return [json.loads(line) for line in self.out.splitlines()]


def run(
    *words: object, stdin: bytes | str = b"", status: int | None = 0, timeout: float = 300
) -> Ran:
    """Runs a command, and checks its exit status unless `status` is None."""
    done = subprocess.run(
        [str(word) for word in words],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=timeout,
    )
    ran = Ran(done.returncode, done.stdout, done.stderr.decode(errors="backslashreplace"))
    assert status is None or ran.status == status, f"{words} exited {ran.status}: {ran.err}"
    return ran


def shell(script: str, stdin: bytes | str = b"", status: int | None = 0) -> Ran:
    return run("bash", "-o", "pipefail", "-ec", script, stdin=stdin, status=status)


def write(name: str | Path, content: bytes | str) -> Path:
    """Writes a file, and the directories above it."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def jsonl(records: Iterable[Any]) -> str:
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def scripts_of(page: str) -> list[str]:
    """The `sh` blocks of a page of the manual."""
    return re.findall(r"^```sh\n(.*?)^```", (ROOT / f"docs/{page}.md").read_text(), re.M | re.S)
