"""Ripplemake's two interfaces as contenders."""

import json
import shlex

from bench.model import Answer, Contender, Input


def make_command(data: Input, jobs: str = "$CORES") -> str:
    return f"make -j{jobs} DATA={data.directory}"


def pipeline(entry: dict[str, object], answer: Answer, *inputs: Input) -> Contender:
    """A pipeline of one entry, on the first of the inputs. It writes out/result.EXTENSION."""
    text = shlex.quote(json.dumps({"pipeline": [entry]}))
    return Contender("make", inputs, make_command(inputs[0]), answer,
                     setup=f"printf %s {text} > pipeline.json; rp-gen pipeline.json")


def both(entry: dict[str, object], command: str, answer: Answer, *inputs: Input,
         extension: str = "jsonl") -> list[Contender]:
    """A pipeline entry, and the filter that does the same and writes the same file."""
    command += f" {inputs[0].glob} > out/result.{extension}"
    return [pipeline(entry, answer, *inputs),
            Contender("command", inputs, command, answer, setup="mkdir out")]
