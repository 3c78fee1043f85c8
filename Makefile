# Ripplemake. `make help` lists the targets.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

include mk/build.mk
include mk/packages.mk
include mk/test.mk
include mk/cloud.mk
include mk/corpus.mk
include mk/fuzz.mk
include mk/stress.mk
include mk/bench.mk
include mk/lint.mk
include mk/install.mk
include mk/sanitize.mk

.PHONY: all demo clean help

all: $(COMMANDS) ## build the commands in build/bin

demo: $(COMMANDS) ## build, and show the ten most-read articles in data/
	@RP_BIN="$(abspath $(BUILD)/bin)" $(MAKE) -C examples/widefinder
	@$(BUILD)/bin/rp-show --bar count examples/widefinder/out/hits.jsonl

clean: ## remove what was built
	rm -rf $(BUILD)

help: ## show this list
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 14
