"""Independent answers for the filters, and random JSON to ask them about."""

import json
import math
import random
from decimal import Decimal
from fractions import Fraction
from typing import Any

NAMES = ["k", "v", "g", "kk", "ak", 'a"k', "k\\", "é", "a_rather_long_key", "other_long_key"]
TEXTS = ["", "a", "b", "ab", "é", "9", "\U0001f600", '"k":9', "\\", '\\"', "{[", "a\0", "\n", "}"]
NUMBERS = """0 -0 0.0 1 1.0 10e-1 2 -2 2.50 10 1e1 1E+3 0.1 0.2 -0.3 1e16 -1e16 1e-9
    9007199254740992
    9007199254740993 9223372036854775807 -9223372036854775808 18446744073709551616
    123456789012345678901234567890 0.1234567890123456789012345 -1e40""".split()


def exact(text: str | bytes) -> Any:
    """Parses JSON without rounding its numbers."""
    return json.loads(text, parse_float=Fraction, parse_int=Fraction)


def exact_lines(text: bytes) -> list[Any]:
    return [exact(line) for line in text.splitlines()]


def order(value: Any) -> tuple[int, Any]:
    """A sort key for the one order of values."""
    if value is None:
        return 5, 0
    if isinstance(value, bool):
        return 2, value
    if isinstance(value, str):
        return 1, value.encode()
    if isinstance(value, list):
        return 3, tuple(order(item) for item in value)
    if isinstance(value, dict):
        return 4, tuple((name.encode(), order(value[name])) for name in sorted(value))
    return 0, value


def lookup(record: Any, path: str) -> Any:
    """The value at a dotted path; None if it is null or missing."""
    if isinstance(record, dict) and path in record:
        return record[path]
    for step in path.split("."):
        record = record.get(step) if isinstance(record, dict) else None
    return record


def best_first(values: list[Any]) -> list[int]:
    """The indices of `values` as a top list ranks them."""
    ranked = sorted(range(len(values)), key=lambda i: order(values[i]), reverse=True)
    return sorted(ranked, key=lambda i: order(values[i])[0])


def aggregate(name: str, given: list[Any]) -> Any:
    values = [value for value in given if value is not None]
    if name in ("count", "dcount"):
        return len(values if name == "count" else set(map(order, values)))
    if name == "sum":
        return sum(values)
    if not values:
        return None
    if name.startswith("perc,"):
        rank = math.ceil(Fraction(name[5:]) * len(values) / 100)
        return sorted(values)[max(rank, 1) - 1]
    if name in ("avg", "stddev"):
        mean = sum(values) / len(values)
        variance = sum((value - mean) ** 2 for value in values) / len(values)
        deviation = (Decimal(variance.numerator) / variance.denominator).sqrt()
        return float(mean if name == "avg" else deviation)
    if name == "min":
        return min(values, key=order)
    return values[{"first": 0, "last": -1, "max": best_first(values)[0]}[name]]


class RandomJson(random.Random):
    """Writes valid JSON in as many ways as it can."""

    def blank(self) -> str:
        return self.choice(["", "", "", "", "", " ", "\t", "   "])

    def string(self, text: str) -> str:
        if text.isalpha() and self.random() < 0.1:
            return '"' + "".join(f"\\u{ord(c):04x}" for c in text) + '"'
        return json.dumps(text, ensure_ascii=self.random() < 0.3)

    def number(self) -> str:
        if self.random() < 0.5:
            return self.choice(NUMBERS)
        return str(Decimal(self.randint(-9999, 9999)).scaleb(self.randint(-4, 2)))

    def value(self, depth: int) -> str:
        kind = self.randrange(9 if depth > 0 else 7)
        if kind < 3:
            return self.number()
        if kind < 6:
            return self.string(self.choice(TEXTS))
        if kind == 6:
            return self.choice(["null", "true", "false"])
        if kind == 7:
            return self.join("[]", [self.value(depth - 1) for _ in range(self.randrange(3))])
        return self.object(depth - 1, [])

    def join(self, brackets: str, items: list[str]) -> str:
        inside = ",".join(self.blank() + item + self.blank() for item in items)
        return brackets[0] + (inside or self.blank()) + brackets[1]

    def object(self, depth: int, members: list[tuple[str, str]]) -> str:
        members += [(self.choice(NAMES), self.value(depth)) for _ in range(self.randrange(4))]
        self.shuffle(members)
        colon = self.blank() + ":" + self.blank()
        return self.join("{}", [self.string(name) + colon + value for name, value in members])

    def record(self) -> str:
        """Mostly has `k`, `g.k` and the number `n`. The padding moves them across stripes."""
        padding = "".join(self.choices(["x", "y", "\\", '"'], [40, 40, 1, 1], k=self.randrange(70)))
        members = [
            ("k", self.value(1)),
            ("n", self.number()),
            ("g", self.object(0, [("k", self.value(0))])),
            ("pad", json.dumps(padding)),
        ]
        return self.object(2, [member for member in members if self.random() < 0.9])


def stable_sort(lines: list[str], keys: list[str]) -> list[str]:
    """JSON lines in the order of keys such as `a.b` and `a=-`. Null, then missing, come last."""
    missing = object()

    def value_of(line: str, path: str) -> Any:
        value = exact(line)
        for step in path.split("."):
            value = value.get(step, missing) if isinstance(value, dict) else missing
        return value

    for path, _, flags in (key.partition("=") for key in reversed(keys)):
        pairs = [(value_of(line, path), line) for line in lines]
        present = [pair for pair in pairs if pair[0] is not None and pair[0] is not missing]
        present.sort(key=lambda pair: order(pair[0]), reverse=flags == "-")
        absent = [pair for last in (None, missing) for pair in pairs if pair[0] is last]
        lines = [line for _, line in present + absent]
    return lines
