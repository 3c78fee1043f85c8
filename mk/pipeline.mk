# Runs $(PIPELINE) with the commands in $(RP_BIN), or else with those on PATH.
# rp-gen plans on every run, and hands the missing jobs to a second make.

# Paths travel in the environment and are never expanded, so any name is safe.
RP_VARIABLES := DATA RESULT WORK FORCE STAGE LAUNCH JOBS
rp_given = $(if $(filter-out environment% undefined,$(origin $1)),$(value $1))
$(foreach name,PIPELINE $(RP_VARIABLES),$(eval export RP_$(name) := $$(call rp_given,$(name))))
unexport PIPELINE $(RP_VARIABLES)
MAKEOVERRIDES :=
export PATH := $(value RP_BIN):$(value PATH)
export RP_MAKE := $(MAKE)

MAKEFLAGS += --no-builtin-rules --no-print-directory
.NOTPARALLEL:
.DEFAULT_GOAL := all
RP_GOALS := all slurm why status log report cat rejects verify clean help
.PHONY: $(RP_GOALS)
$(RP_GOALS):
	+@rp-gen --make=$@
