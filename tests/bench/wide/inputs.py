"""The wide table's inputs, each of about 1 GB at scale 1."""

from dataclasses import replace

from bench.inputs import LOG_LINES_PER_GB
from bench.model import Input

ORDERS = Input("orders", "orders", "jsonl", 3_050_000)
GZIP_ORDERS = replace(ORDERS, name="gzip-orders", finish="pigz -1 *", suffix=".gz")
ZSTD_ORDERS = replace(ORDERS, name="zstd-orders", finish="zstd -q -T0 --rm *", suffix=".zst")
DEALT_ORDERS = replace(ORDERS, name="dealt-orders",
                       finish="split -n r/8 --additional-suffix .jsonl 00001.jsonl; rm 00001.jsonl")
SHOPS = Input("shops", "shops", "jsonl", 1000, scales="nothing")
READINGS = Input("readings", "readings", "jsonl", 26_000_000)
DOCUMENTS = Input("documents", "documents", "jsonl", 51_000)
URLS = Input("urls", "urls", "txt", 13_500_000)
TABS = Input("tabs", "tabs", "tsv", 10_000_000)
SERVICE_LOG = Input("service-log", "service-log", "log", 6_600_000)
CLEAN_LOG = Input("clean-log", "clean-log", "log", LOG_LINES_PER_GB)
MANY_LOGS = replace(CLEAN_LOG, name="many-logs", files=100_000)
PROTEINS = Input("proteins", "proteins", "fasta", 2_800_000)
SPECTRA = Input("spectra", "spectra", "mzML", 205_000)
ALIGNMENTS = Input("alignments", "alignments", "blast", 6_900_000)
