"""Every command on JSON lines, in shapes that are hard on one step or another."""

from dataclasses import replace

from bench import duckdb
from bench.duckdb import AS_LINES, RESULT, checksum, digest, json_fields, json_lines
from bench.model import Input
from bench.wide.inputs import (DEALT_ORDERS, DOCUMENTS, GZIP_ORDERS, ORDERS, READINGS, SHOPS,
                               ZSTD_ORDERS)
from bench.wide.job import Job, Peer, miller, sql

ORDER_FIELDS = "seq left version region url amount city ref client session shop"
TYPES = dict.fromkeys("seq left version shop t k rank".split(), "BIGINT") | {
    "amount": "DOUBLE", "v": "DOUBLE", "client": "JSON"}
# DuckDB keeps the order of the input in a plain scan, but its sort is not stable.
LINES = json_lines("{}")


def table(path: str, fields: str, **types: str) -> str:
    return json_fields(path, fields, **TYPES | types)


def value(field: str) -> str:
    return f"(json->>'{field}')::{TYPES.get(field, 'VARCHAR')}"


def count(name: str, source: Input, key: str) -> Job:
    order = "-nf" if key in TYPES else "-f"
    query = f"SELECT {key}, count(*) AS count FROM {table('{}', key)} GROUP BY 1 ORDER BY 1"
    small = miller(f"count -g {key} then sort {order} {key}")
    if source.suffix == ".zst":  # Miller's own --prepipe sometimes closes the pipe too early.
        small = replace(small, command="zstd -dc {} | " + small.command.replace("{}", ""))
    return Job(name, source, f"rp-collate -k {key}", {"file": "collate", "key": key},
               digest(table(RESULT, f"{key} count"), order=key), [sql(query), small])


def count_nested() -> Job:
    key = "client.device.model"
    orders = table("{}", "client", client="STRUCT(device STRUCT(model VARCHAR))")
    query = f'SELECT {key} AS "{key}", count(*) AS count FROM {orders} GROUP BY 1 ORDER BY 1'
    return Job("group, nested key", ORDERS, f"rp-collate -k {key}", {"file": "collate", "key": key},
               digest(table(RESULT, f"{key} count"), order=f'"{key}"'),
               [sql(query), miller(f"flatten then count -g {key} then sort -f {key}")])


def aggregate(name: str, ours: str, theirs: str, statistic: str) -> Job:
    """One figure for each shop. The peers' sums are not exact, so it is compared as a float."""
    query = f"SELECT shop, {theirs} AS x FROM {table('{}', 'shop amount')} GROUP BY 1 ORDER BY 1"
    verbs = (f"stats1 -a {statistic} -f amount -g shop then rename amount_{statistic},x "
             "then sort -nf shop")
    return Job(name, ORDERS, f"rp-collate -k shop -a x={ours}",
               {"file": "collate", "key": "shop", "aggregate": [f"x={ours}"]},
               digest(table(RESULT, "shop x", x="FLOAT"), order="shop"),
               [sql(query), miller(verbs)])


def sort(name: str, source: Input, keys: str, others: str = "seq session", first: str = "") -> Job:
    fields = keys.split(",")
    query = f"FROM {LINES} ORDER BY {', '.join(map(value, fields))}"
    flags = " ".join(f"{'-nf' if field in TYPES else '-f'} {field}" for field in fields)
    checked = " ".join(dict.fromkeys(fields + others.split()))
    return Job(name, source, f"rp-sort -k {keys}", {"file": "sort", "identifier": fields},
               digest(table(RESULT, checked), order=", ".join(f'"{field}"' for field in fields)),
               [sql(query, AS_LINES, first), miller(f"sort {flags}")])


def merge() -> Job:
    return Job("merge 8 sorted files", DEALT_ORDERS, "rp-combine --sort -k seq",
               {"file": "combine", "sort": True, "identifier": "seq"}, checksum(RESULT),
               [Peer("GNU sort -m", f"sort -m -s -t: -k2,2n {{}} > {RESULT}")], piped=None)


def grep() -> Job:
    query = f"FROM {LINES} WHERE {value('amount')} > 900 AND {value('region')} != 'east'"
    where = 'amount > 900 && region != "east"'
    return Job("grep", ORDERS, f"rp-grep '{where}'", {"file": "grep", "where": where},
               digest(table(RESULT, "seq session"), order="seq"),
               [sql(query, AS_LINES), miller("""filter '$amount > 900 && $region != "east"'""")])


def top_by() -> Job:
    query = (f"SELECT unnest(best) FROM (SELECT max_by(json, {value('amount')}, 3) AS best "
             f"FROM {LINES} GROUP BY {value('shop')})")
    return Job("top 3 of each group", ORDERS, "rp-top -k amount -n 3 --by shop",
               {"file": "top", "identifier": "amount", "number": 3, "by": "shop"},
               digest(table(RESULT, "seq session")),
               [sql(query, AS_LINES), miller("top -a -n 3 -f amount -g shop")])


def match() -> Job:
    query = (f"SELECT city AS key, sum(shop)::BIGINT AS score FROM {table('{}', 'city shop')} "
             "GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 1")
    verbs = "stats1 -a sum -f shop -g city then label key,score then sort -nr score then head -n 1"
    return Job("match", ORDERS, "rp-match -k shop --by city",
               {"file": "match", "identifier": "shop", "by": "city"},
               digest(table(RESULT, "key score")), [sql(query), miller(verbs)])


def pivot() -> Job:
    """Both sample, so only the number of bins can agree."""
    query = (f"SELECT unnest(approx_quantile(amount, [0.25, 0.5, 0.75, 1])) AS upper "
             f"FROM {table('{}', 'amount')}")
    return Job("pivot", ORDERS, "rp-pivot -k amount -n 4",
               {"file": "pivot", "identifier": "amount", "num_bins": 4},
               duckdb.evaluate(f"SELECT count(*) FROM {json_lines(RESULT)}"),
               [sql(query), miller("stats1 -a p25,p50,p75,max -f amount then reshape -r . -o k,v")])


def xform() -> Job:
    settings = ["place=upper(region)", "item=substr(url,45,12)"]
    query = (f"SELECT seq, upper(region) AS place, substr(url, 46, 12) AS item, city "
             f"FROM {table('{}', 'seq region url city')}")
    verbs = ("put '$place = toupper($region); $item = substr($url, 45, 56)' "
             "then cut -o -f seq,place,item,city")
    return Job("xform, text functions", ORDERS,
               f"rp-xform --set '{settings[0]}' --set '{settings[1]}' --fields seq,place,item,city",
               {"file": "xform", "set": settings, "fields": "seq,place,item,city"},
               digest(table(RESULT, "seq place item city"), order="seq"),
               [sql(query), miller(verbs)])


def join() -> Job:
    shops = f"{SHOPS.directory}/00001.jsonl"
    query = (f"SELECT o.*, owner FROM {table('{}', ORDER_FIELDS)} AS o "
             f"JOIN {table(shops, 'shop owner')} USING (shop)")
    return Job("join, number key", ORDERS, f"rp-join --with {shops} -k shop",
               {"file": "join", "with": shops, "key": "shop"},
               digest(table(RESULT, "seq session owner")),
               [sql(query), miller(f"join -j shop -f {shops}")], lookups=(SHOPS,))


def uniq() -> Job:
    query = (f"SELECT arg_max(json, {value('seq')}) AS line FROM {LINES} GROUP BY {value('city')} "
             f"ORDER BY max({value('seq')})")
    return Job("uniq, last of few keys", ORDERS, "rp-uniq --last -k city",
               {"file": "uniq", "key": "city", "last": True},
               digest(table(RESULT, "seq city"), order="seq"),
               [sql(query, AS_LINES), miller("tail -n 1 -g city then sort -nf seq")])


def show() -> Job:
    fields = "seq,region,url,city,shop"
    orders = table("{}", fields.replace(",", " "))
    return Job("JSON to CSV", ORDERS, f"rp-show --csv --fields {fields}",
               {"file": "xform", "fields": fields},
               digest(f"read_csv('{duckdb.CSV_RESULT}', all_varchar = true)", order="seq"),
               [sql(f"FROM {orders}", duckdb.AS_CSV),
                miller(f"cut -o -f {fields}", "--ijsonl --ocsv", "csv")], extension="csv")


JOBS = [
    count("group, 5 keys", ORDERS, "region"),
    count("group, up to 20 million keys", ORDERS, "session"),
    count("group, key last", ORDERS, "shop"),
    count("group, escaped key", ORDERS, "ref"),
    count("group, non-ASCII key", ORDERS, "city"),
    count_nested(),
    aggregate("float sums", "sum,amount", "sum(amount)", "sum"),
    aggregate("percentiles", "perc,97,amount", "quantile_disc(amount, 0.97)", "p97"),
    grep(), top_by(), match(), pivot(), xform(), join(), uniq(), show(),
    sort("sort, long shared prefixes", ORDERS, "url"),
    sort("sort, three fields", ORDERS, "region,city,url"),
    sort("sort, sorted input", ORDERS, "seq"),
    sort("sort, reversed input", ORDERS, "left"),
    sort("sort, equal keys", ORDERS, "version"),
    merge(),
    count("group, gzip", GZIP_ORDERS, "city"),
    count("group, zstd", ZSTD_ORDERS, "city"),
    count("group, 40-byte records", READINGS, "k"),
    sort("sort, 40-byte records", READINGS, "v", "t k"),
    count("group, 20 KB records", DOCUMENTS, "topic"),
    # With its default limit, DuckDB runs out of 24 GB of memory on 10 GB of these.
    sort("sort, 20 KB records", DOCUMENTS, "rank", "id topic", "SET memory_limit = '10GB'; "),
]
