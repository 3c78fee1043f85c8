# The benchmark, and the generator of its inputs and of data/.

bench_PACKAGES := ripgrep:rg mawk:mawk seqkit:seqkit parallel:parallel time:/usr/bin/time \
  python3:py/statistics rclone:rclone iproute2:ip curl:curl miller:mlr pigz:pigz zstd:zstd
CONDA_DIR := $(abspath $(BUILD)/conda)
MAKE_DATA := $(BUILD)/tests/make_data

# ROWS is a regex, sought in each row's "job interface peer". '^(?!10GB)' leaves out the large rows.
override ROWS := $(value ROWS)
export ROWS
SCALE ?= 1
RUNS ?= 5
BENCH_DIR ?= $(BUILD)/bench

$(MAKE_DATA): $(call objects,tests/bench/make_data.cpp)
	@mkdir -p $(@D)
	@$(LINK)

# The benchmark starts its own makes, which must not join this one or take its variables.
BENCH = env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL PYTHONPATH=tests \
  PATH="$(abspath $(BUILD)/bin):$$PATH:$(CONDA_DIR)/bin" $(PYTHON) -B -m $1 \
  --rows="$$ROWS" --runs $(RUNS) --directory "$(BENCH_DIR)" --make-data $(MAKE_DATA)

.PHONY: bench bench-wide data
bench: $(COMMANDS) $(MAKE_DATA) | bench-packages ## time the headline jobs against the peers (ROWS=regex SCALE=1)
	@sh mk/conda.sh $(CONDA_DIR) duckdb-cli:duckdb minio-server:minio s5cmd:s5cmd
	@$(call BENCH,bench) --scale $(SCALE)

bench-wide: $(COMMANDS) $(MAKE_DATA) | bench-packages ## time every command and format, at three sizes (ROWS=regex)
	@sh mk/conda.sh $(CONDA_DIR) duckdb-cli:duckdb
	@$(call BENCH,bench.wide)

# With this seed no two of the ten most-read articles tie.
data: $(MAKE_DATA) ## make the sample logs in data/ again
	$(MAKE_DATA) clean-log 1 10000 $(patsubst %,data/access-%.log,01 02 03 04 05 06 07 08 09 10)
