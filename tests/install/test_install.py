"""Each way to install gives commands that an ordinary user can run with the sources gone."""

import json
import os
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import Iterator

import pytest

from harness import BIN, ROOT, run, shell, write

ARTICLE = re.compile(r'"GET (/ongoing/When/\d{3}x/\d{4}/\d\d/\d\d/[^ .]+) ')
COMMANDS = sorted(tool.stem for tool in ROOT.glob("tools/*.cpp"))
AS_USER = "setpriv --reuid=nobody --regid=nogroup --clear-groups".split() * (os.getuid() == 0)


@pytest.fixture
def home(monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """A place that anyone may read. The current directory holds a repository, `ripplemake`."""
    monkeypatch.setenv("PATH", os.environ["PATH"].replace(f"{BIN}:", ""))
    monkeypatch.delenv("RP_BIN", raising=False)
    monkeypatch.setenv("CXX", "ccache g++")  # Only the first of the builds compiles.
    shutil.copytree(ROOT, "ripplemake", symlinks=True,
                    ignore=shutil.ignore_patterns("build", ".git", "stages", "out"))
    shell("cd ripplemake; git init -q; git add -A; "
          "git -c user.name=test -c user.email=test@example.org commit -qm Sources")
    with tempfile.TemporaryDirectory(dir="/var/tmp") as directory:
        os.chmod(directory, 0o755)
        yield Path(directory)


def follow(heading: str, **variables: object) -> None:
    """Runs the commands of a section of docs/install.md."""
    section = (ROOT / "docs/install.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    scripts = re.findall(r"^```sh\n(.*?)^```", section, re.M | re.S)
    assert scripts
    settings = [f"{name}={value}" for name, value in variables.items()]
    run("env", *settings, "bash", "-ec", "".join(scripts), timeout=1200)


def check_wide_finder(prefix: Path, home: Path) -> None:
    for source in Path().iterdir():
        run("rm", "-rf", source)
    assert sorted(os.listdir(prefix / "bin")) == COMMANDS
    data = shutil.copytree(ROOT / "data", home / "logs")
    run("chmod", "-R", "a=rX", data)
    pipeline = json.loads((ROOT / "examples/widefinder/pipeline.json").read_text())
    work = write(home / "work/pipeline.json", json.dumps(pipeline | {"data": str(data)})).parent
    run("chmod", "-R", "a+rwX", work)
    run(*AS_USER, "env", "-i", "-C", work, f"PATH={prefix}/bin:/usr/bin:/bin", "sh", "-ec",
        'test ! -w "$0"; rp-gen pipeline.json; make -j2', data)
    hits = Counter(path for log in data.iterdir() for path in ARTICLE.findall(log.read_text()))
    assert [json.loads(line) for line in (work / "out/hits.jsonl").read_text().splitlines()] == [
        {"path": path, "count": count} for path, count in hits.most_common(10)]


def test_from_a_clone(home: Path) -> None:
    origin = Path("ripplemake").rename("origin.git").absolute()
    follow("From a clone", URL=origin.as_uri(), PREFIX=home / "my tools")
    check_wide_finder(home / "my tools", home)


def test_from_the_tarball(home: Path) -> None:
    follow("From a tarball", PREFIX=home / "opt")
    check_wide_finder(home / "opt", home)


def test_from_the_package(home: Path) -> None:
    follow("As a Debian package")
    (package,) = Path("ripplemake/build").glob("*.deb")
    # With a copy of its database dpkg checks Depends, and leaves this system as it is.
    write("dpkg/status", Path("/var/lib/dpkg/status").read_bytes())
    run("mkdir", "dpkg/info", "dpkg/updates", home / "root")
    run("env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", "dpkg", "--force-not-root", "--log=dpkg/log",
        f"--instdir={home}/root", f"--admindir={Path('dpkg').absolute()}", "-i", package)
    depends = re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "-f", package, "Depends").text)
    headers = run("objdump", "-p", *home.glob("root/usr/bin/*")).text
    needed = set(re.findall(r"NEEDED +(\S+)", headers))
    provided = {Path(file).name for file in run("dpkg", "-L", *depends).text.splitlines()}
    assert "make" in depends and needed and needed <= provided
    assert "usr/share/zsh/vendor-completions/_rp-top" in run("dpkg-deb", "-c", package).text
    check_wide_finder(home / "root/usr", home)
