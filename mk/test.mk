# Tests: doctest for lib/, and pytest for the commands and pipelines as users run them.

test_PACKAGES := doctest-dev:doctest/doctest.h python3-pytest:py/pytest \
  python3-pytest-xdist:py/xdist zstd:zstd mawk:mawk time:/usr/bin/time \
  python3-jsonschema:py/jsonschema man-db:man zsh:zsh jq:jq miller:mlr \
  comet-ms:comet-ms ssw-align:ssw-align pandoc:pandoc poppler-utils:pdftotext
UNIT_TESTS := $(BUILD)/tests/unit
UNIT_OBJECTS := $(call objects,$(wildcard tests/unit/*.cpp))
# The tests start their own makes, which must not join this one or take its build directory.
pytest_with = env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL -u BUILD RP_BIN=$(abspath $1) \
  $(PYTHON) -B -m pytest -q -n auto
PYTEST = $(call pytest_with,$(BUILD)/bin)

$(UNIT_OBJECTS): | test-packages
$(UNIT_TESTS): $(UNIT_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK)

.PHONY: test
test: $(COMMANDS) $(UNIT_TESTS) | test-packages ## run the tests
	@$(UNIT_TESTS)
	@$(PYTEST) $(wildcard tests/commands tests/pipelines)
