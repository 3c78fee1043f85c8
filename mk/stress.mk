# Fault injection: kills, signals, full disks, limits and damage. docs/reliability.md describes it.

SEED ?= 1
# The percentage of the faults to inject.
SHARE ?= 100
stress_PACKAGES := util-linux:setpriv
TRAP := $(BUILD)/tests/trap.so

$(TRAP): tests/stress/trap.cpp | build-packages
	@mkdir -p $(@D)
	@echo "  CXX  $<"
	@$(CXX) -std=c++20 $(WARNINGS) -O2 -U_FORTIFY_SOURCE -shared -fPIC -Wl,--as-needed -o $@ $<

.PHONY: stress
stress: $(COMMANDS) $(TRAP) | test-packages stress-packages ## inject faults; SEED=N varies them, SHARE=10 takes a tenth
	@RP_SEED=$(SEED) RP_SHARE=$(SHARE) $(PYTEST) tests/stress
