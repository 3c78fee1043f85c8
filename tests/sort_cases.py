"""JSON lines whose keys `k` are hard to cut into bins."""

import random
from typing import Any, Callable

from harness import jsonl

KEYS: dict[str, Callable[[random.Random], list[Any]]] = {
    "between 0.1 and 0.6": lambda rng: [round(rng.uniform(0.1, 0.6), 3) for _ in range(500)],
    "negative minimum": lambda rng: [rng.randint(-1000, 5) for _ in range(500)],
    "all equal": lambda rng: [7] * 500,
    "all null": lambda rng: [None] * 50,
    "skewed": lambda rng: [5 if rng.random() < 0.9 else rng.randrange(10) for _ in range(500)],
    "fewer records than bins": lambda rng: [2, 1, 2],
    "past 2^53": lambda rng: [2**53 + rng.randrange(4) for _ in range(200)],
    "long": lambda rng: ["x" * rng.choice([15, 300, 70_000]) + rng.choice("ab") for _ in range(20)],
}


def lines_with(keys: str) -> list[str]:
    values = KEYS[keys](random.Random(keys))
    return [jsonl([{"id": number, "k": value}]) for number, value in enumerate(values)]
