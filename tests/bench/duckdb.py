"""DuckDB, as a peer and as the reader that sums up large answers."""

import shlex
from pathlib import Path

from bench import shell
from bench.model import Answer, Contender, Input

RESULT = "out/result.jsonl"
CSV_RESULT = "out/result.csv"

AS_JSON = f"'{RESULT}' (FORMAT json)"
AS_CSV = f"'{CSV_RESULT}' (FORMAT csv)"
# One column of JSON text, written as it is.
AS_LINES = f"'{RESULT}' (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', DELIMITER e'\\t')"

TYPES = {"id": "BIGINT", "bytes": "BIGINT", "count": "BIGINT", "sum_bytes": "BIGINT",
         "score": "DOUBLE", "kb": "DOUBLE", "geo": "JSON"}
JSON_FIELDS = "time id action geo user tags bytes score text"
CSV_FIELDS = "time id action country user tags bytes score text"


def argv(sql: str) -> list[str]:
    return ["duckdb", "-init", "/dev/null", "-bail", "-csv", "-noheader", "-c",
            f"SET autoinstall_known_extensions = false; {sql}"]


def columns(fields: str, **types: str) -> str:
    pairs = (f"'{name}': '{(TYPES | types).get(name, 'VARCHAR')}'" for name in fields.split())
    return "columns = {" + ", ".join(pairs) + "}"


def json_fields(path: str, fields: str, **types: str) -> str:
    return f"read_ndjson('{path}', {columns(fields, **types)})"


def json_lines(path: str) -> str:
    """A table with each line's text in the column `json`."""
    return f"read_ndjson_objects('{path}')"


def csv_events(path: str, **types: str) -> str:
    return (f"""read_csv('{path}', auto_detect = false, header = true, quote = '"', """
            f"""escape = '"', {columns(CSV_FIELDS, **types)})""")


def peer(query: str, destination: str, answer: Answer, *inputs: Input,
         first: str = "") -> Contender:
    command = shlex.join(argv(f"{first} COPY ({query}) TO {destination}"))
    return Contender("DuckDB", inputs, command, answer, setup="mkdir out")


def checksum(files: str) -> Answer:
    script = f"set -- {files}; if [ $# = 1 ]; then cksum < $1; else cat $* | cksum; fi"
    return lambda directory: shell.run(shell.bash(script), directory)


def digest(table: str, order: str = "") -> Answer:
    """Sums up a table's rows in any order, and the values of `order` in the order they come."""
    place = "hash(rowid, place)" if order else "0"
    summary = evaluate(
        f"CREATE TEMP TABLE h AS SELECT hash(r) AS content, hash({order or 0}) AS place "
        f"FROM {table} AS r; "
        f"SELECT count(*), sum(content), sum({place}) FROM h HAVING count(*) > 0")
    known: dict[object, object] = {}

    def answer(directory: Path) -> object:
        """Equal bytes are read as a table only once."""
        key = checksum("out/*")(directory)
        if key not in known:
            known[key] = summary(directory)
        return known[key]

    return answer


def evaluate(query: str) -> Answer:
    return lambda directory: shell.run(argv(query), directory)
