"""Each format other than JSON lines, against the tools that its users have."""

import shlex

from bench import duckdb
from bench.duckdb import RESULT, checksum, digest, json_fields
from bench.inputs import CSV_EVENTS, READS
from bench.model import Input
from bench.wide.inputs import (ALIGNMENTS, CLEAN_LOG, MANY_LOGS, ORDERS, PROTEINS, SERVICE_LOG,
                               SPECTRA, TABS, URLS)
from bench.wide.job import Job, Peer, miller, sql

RIPGREP = "rg -j$CORES --no-ignore --no-unicode -IoN"


def awk_counts(key: str, pattern: str = "", options: str = "") -> str:
    """Counts the values of an awk expression, as JSON lines."""
    program = (f"{pattern} {{n[{key}]++}} END {{for (k in n) "
               r'printf "{\"key\":\"%s\",\"count\":%d}\n", k, n[k]}')
    return f"mawk {options} {shlex.quote(program)}"


def count(name: str, source: Input, reader: dict[str, object], key: str, peers: list[Peer],
          piped: str = "") -> Job:
    flags = shlex.join(f"--{option}={setting}" for option, setting in reader.items())
    answer = digest(f"(SELECT coalesce(key, {key}), count "
                    f"FROM {json_fields(RESULT, f'key {key} count')})")
    return Job(name, source, f"rp-collate {flags} -k {key}",
               {"file": "collate", "key": key} | reader, answer, peers, piped=piped)


def custom_regex() -> Job:
    regex = r"^(?<time>\S+) (?<level>\w+) \[(?<pool>[A-Za-z]+)-\d+\] request=\d+ took=(?<ms>\d+)ms"
    lines = "read_csv('{}', delim = '\x01', quote = '', header = false, auto_detect = false, "
    query = (f"SELECT regexp_extract(line, '{regex.replace('?<', '?P<')}', 3) AS key, count(*) "
             f"AS count FROM {lines} {duckdb.columns('line')}) GROUP BY 1")
    awk = Peer("mawk", f"{awk_counts('$2', options='-F ' + shlex.quote('[-[]'))} {{}} > {RESULT}")
    return count("group, --regex", SERVICE_LOG, {"regex": regex}, "pool", [awk, sql(query)])


def many_files() -> Job:
    command = (f"""{RIPGREP} 'HTTP/1.." 404' {{}} | {awk_counts('$2')} """
               f"> {RESULT}")
    return count("100,000 log files", MANY_LOGS, {"format": "apache", "where": "status == 404"},
                 "status", [Peer("ripgrep into mawk", command)])


def parse_log() -> Job:
    names = "host logname user stamp zone request status bytes referer useragent"
    log = (f"""read_csv('{{}}', delim = ' ', quote = '"', escape = '\\', header = false, """
           f"auto_detect = false, nullstr = '-', {duckdb.columns(names, status='INTEGER')})")
    query = ("SELECT host, logname, user, timestamp, r[1] AS method, r[2] AS path, "
             "r[3] AS protocol, status, bytes, referer, useragent, strftime(strptime(timestamp, "
             "'%d/%b/%Y:%H:%M:%S %z')::TIMESTAMP, '%Y-%m-%dT%H:%M:%SZ') AS time FROM (SELECT *, "
             f"stamp[2:] || ' ' || zone[:-2] AS timestamp, split(request, ' ') AS r FROM {log})")
    fields = "host timestamp method path protocol status bytes referer useragent time"
    return Job("parse logs to JSON", CLEAN_LOG, "rp-parse --format apache",
               {"file": "parse", "format": "apache"}, digest(json_fields(RESULT, fields), "host"),
               [sql(query)])


def parse_csv() -> Job:
    answer = digest(json_fields(RESULT, "time id action country user bytes score text"), "id")
    return Job("parse CSV to JSON", CSV_EVENTS, "rp-parse", {"file": "parse"}, answer,
               [sql(f"FROM {duckdb.csv_events('{}')}"), miller("cat", "--icsv --ojsonl")],
               piped="--format csv")


def tabs() -> Job:
    query = ("SELECT city AS key, count(*) AS count FROM read_csv('{}', delim = '\t', "
             f"header = true, auto_detect = false, {duckdb.columns('id city url cents')}) "
             "GROUP BY 1")
    counts = awk_counts("$2", "NR > 1", "-F '\t'")
    return count("group, TSV", TABS, {}, "city",
                 [sql(query), Peer("mawk", f"{counts} {{}} > {RESULT}", reach=1e9)], "--format tsv")


def sort_lines() -> Job:
    result = "out/result.txt"
    query = (f"FROM read_csv('{{}}', header = false, auto_detect = false, "
             f"{duckdb.columns('line')}) ORDER BY line")
    return Job("sort, plain lines", URLS, "rp-sort -k line", {"file": "sort", "identifier": "line"},
               checksum(result), [sql(query, f"'{result}' (HEADER false)"),
                                  Peer("GNU sort", f"sort -S 25% {{}} > {result}", reach=1e9)],
               extension="txt", piped="--format lines")


def sequences(name: str, source: Input, where: str, seqkit: str) -> Job:
    result = f"out/result.{source.extension}"
    return Job(name, source, f"rp-grep {shlex.quote(where)}", {"file": "grep", "where": where},
               checksum(result),
               [Peer("seqkit", f"seqkit {seqkit} --quiet -j $CORES {{}} > {result}")],
               extension=source.extension, piped=f"--format {source.extension}")


def spectra() -> Job:
    counts = awk_counts("$3", options="-F '\"'")
    command = f"""{RIPGREP} 'level" value="[0-9]+' {{}} | {counts}"""
    return count("group, mzML", SPECTRA, {}, "ms_level",
                 [Peer("ripgrep into mawk", f"{command} > {RESULT}")], "--format mzml")


def alignments() -> Job:
    return count("group, blast", ALIGNMENTS, {"format": "blast"}, "target_name", [
        Peer("ripgrep into mawk",
             f"{RIPGREP} 'target_name: .*' {{}} | {awk_counts('$2')} > {RESULT}"),
        Peer("mawk", f"{awk_counts('$2', '/^t/')} {{}} > {RESULT}")])


def split() -> Job:
    return Job("split into files", ORDERS, "rp-split --chunk-size 64M --dir chunks", None,
               checksum("chunks/*"), [Peer("GNU split", "mkdir chunks; split -C 64M {} chunks/")])


JOBS = [
    split(), custom_regex(), parse_log(), many_files(), parse_csv(), tabs(), sort_lines(),
    sequences("grep, FASTA", PROTEINS, "length >= 540", "seq -m 540"),
    sequences("grep, FASTQ", READS, "sequence =~ 'ACGT'", "grep -s -P -p ACGT"),
    spectra(), alignments(),
]
