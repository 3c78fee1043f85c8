"""A real Slurm cluster of two nodes, on this host."""

import contextlib
import os
from pathlib import Path
from typing import Iterator

from cloud.servers import daemon, free_port
from harness import run, write
from waiting import until

NODES = ["n1", "n2"]


def configuration(directory: Path) -> str:
    settings = {
        "ClusterName": "test",
        "SlurmctldHost": "localhost(127.0.0.1)",
        "SlurmctldPort": free_port(),
        "AuthInfo": f"socket={directory}/munge.socket",
        "StateSaveLocation": directory,
        "SlurmdSpoolDir": f"{directory}/%n",
        "SlurmctldPidFile": f"{directory}/slurmctld.pid",
        "SlurmdPidFile": f"{directory}/%n.pid",
        "ProctrackType": "proctrack/linuxproc",
        "TaskPlugin": "task/none",
        "SelectType": "select/cons_tres",
        "SelectTypeParameters": "CR_CPU_Memory",
        "DefMemPerCPU": 100,
        "SlurmdParameters": "config_overrides",
        "CommunicationParameters": "NoCtldInAddrAny,NoInAddrAny",
        "MailProg": "/bin/true",
    }
    lines = [f"{name}={value}" for name, value in settings.items()]
    lines += [
        f"NodeName={node} NodeHostname=localhost NodeAddr=127.0.0.1 Port={free_port()} "
        "CPUs=2 RealMemory=4000"
        for node in NODES
    ]
    return "\n".join(lines + ["PartitionName=all Nodes=ALL Default=YES State=UP\n"])


@contextlib.contextmanager
def cluster(directory: Path) -> Iterator[str]:
    """Yields the value for SLURM_CONF."""
    conf = str(write(directory / "slurm.conf", configuration(directory)))
    write(directory / "munge.key", os.urandom(128)).chmod(0o600)
    with contextlib.ExitStack() as stack:

        def start(name: str, *words: str) -> None:
            stack.enter_context(daemon(directory / f"{name}.log", *words, SLURM_CONF=conf))

        files = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        paths = [f"--{option}={directory}/munge.{name}" for option, name in files.items()]
        start("munged", "munged", "--foreground", "--force", *paths)
        until((directory / "munge.socket").exists)
        start("slurmctld", "slurmctld", "-D")
        for node in NODES:
            start(node, "slurmd", "-D", "-N", node)
        idle = ("env", f"SLURM_CONF={conf}", "sinfo", "-hN", "-t", "idle", "-o", "%N")
        until(lambda: run(*idle, status=None).text.split() == NODES)
        yield conf
