# Runs an example's pipeline with the commands of this checkout, which it builds if they are absent.
# For a pipeline of your own, `rp-gen pipeline.json` writes the Makefile.

PIPELINE := pipeline.json
RP_BIN ?= $(abspath ../../build/bin)
include ../../mk/pipeline.mk

ifeq ($(shell test -x "$(RP_BIN)/rp-gen" || echo absent),absent)
.PHONY: toolkit
$(RP_GOALS): toolkit
toolkit:
	@$(MAKE) -C ../..
endif
