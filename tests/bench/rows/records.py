"""Grouping, ranking, transforming, joining and deduplicating events, against DuckDB."""

from bench import duckdb, floor, ours
from bench.duckdb import AS_JSON, AS_LINES, RESULT, digest, json_fields, json_lines
from bench.inputs import CSV_EVENTS, EVENTS, USERS
from bench.model import Input, Row, against


def group(job: str, events: Input, table: str, speedup: float) -> list[Row]:
    answer = digest(json_fields(RESULT, "user count sum_bytes"), order="user")
    query = (f"SELECT user, count(*) AS count, sum(bytes)::BIGINT AS sum_bytes FROM {table} "
             "GROUP BY user ORDER BY user")
    contenders = ours.both({"file": "collate", "key": "user", "aggregate": ["count", "sum,bytes"]},
                           "rp-collate -k user -a count -a sum,bytes", answer, events)
    return against(job, contenders, duckdb.peer(query, AS_JSON, answer, events), speedup)


def top() -> list[Row]:
    query = f"FROM {json_lines(EVENTS.glob)} ORDER BY (json->>'score')::DOUBLE DESC LIMIT 100"
    # DuckDB leaves the order of ties open.
    answer = digest(json_lines(RESULT), order="json->>'score'")
    contenders = ours.both({"file": "top", "identifier": "score", "number": 100},
                           "rp-top -k score -n 100", answer, EVENTS)
    return against("top", contenders, duckdb.peer(query, AS_LINES, answer, EVENTS), 3)


def xform() -> list[Row]:
    answer = digest(json_fields(RESULT, "id user kb"), order="id")
    query = f"SELECT id, user, bytes / 1024 AS kb FROM {json_fields(EVENTS.glob, 'id user bytes')}"
    contenders = ours.both({"file": "xform", "set": ["kb=bytes/1024"], "fields": "id,user,kb"},
                           "rp-xform --set kb=bytes/1024 --fields id,user,kb", answer, EVENTS)
    return against("xform", contenders, duckdb.peer(query, AS_JSON, answer, EVENTS), 2)


def join() -> list[Row]:
    # DuckDB is spared putting the joined rows back in order.
    answer = digest(json_fields(RESULT, f"{duckdb.JSON_FIELDS} name plan"))
    users = f"{USERS.directory}/00001.jsonl"
    events = json_fields(EVENTS.glob, duckdb.JSON_FIELDS, tags="JSON")
    query = (f"SELECT e.*, name, plan FROM {events} AS e "
             f"JOIN {json_fields(users, 'id name plan', id='VARCHAR')} AS u ON e.user = u.id")
    contenders = ours.both({"file": "join", "with": users, "key": "user=id"},
                           f"rp-join --with {users} -k user=id", answer, EVENTS, USERS)
    return against("join", contenders, duckdb.peer(query, AS_JSON, answer, EVENTS, USERS), 2)


def uniq() -> list[Row]:
    answer = digest(json_lines(RESULT), order="json")
    # A table's row ids are faster than a window or arg_min.
    load = (f"CREATE TEMP TABLE t AS SELECT json, (json->>'id')::BIGINT AS id "
            f"FROM {json_lines(EVENTS.glob)};")
    query = ("SELECT json FROM t WHERE rowid IN (SELECT min(rowid) FROM t GROUP BY id) "
             "ORDER BY rowid")
    contenders = ours.both({"file": "uniq", "key": "id"}, "rp-uniq -k id", answer, EVENTS)
    return against("uniq", contenders,
                   duckdb.peer(query, AS_LINES, answer, EVENTS, first=load), 2)


ROWS = [
    *floor.beside(floor.reading(EVENTS),
                  group("group", EVENTS, json_fields(EVENTS.glob, "user bytes"), 2.5)),
    *group("csv-group", CSV_EVENTS, duckdb.csv_events(CSV_EVENTS.glob), 2),
    *floor.beside(floor.reading(EVENTS), top()),
    *xform(), *join(), *uniq(),
]
