# Formatting and static checks of every source file.

lint_PACKAGES := clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck \
  flake8:py/flake8 mypy:py/mypy
sources = $(shell find $(wildcard lib tools tests examples mk .ci) -type f \( $1 \) -not -path '*/stages/*' -not -path '*/data/*' -not -path '*/out/*')
CXX_FILES = $(call sources,-name '*.cpp' -o -name '*.h')
with_interpreter = $(shell grep -lE '^\#!.*[/ ]($1)$$' $(call sources,-size -100k))
TIDIED := $(patsubst %,$(BUILD)/tidy/%.ok,$(call sources,-name '*.cpp'))

.PHONY: lint format
lint: $(TIDIED) | lint-packages test-packages ## check formatting, and run the linters
	@clang-format --dry-run --Werror $(CXX_FILES)
	@shellcheck $(call with_interpreter,sh|bash)
	@$(PYTHON) -m flake8 $(sort $(call sources,-name '*.py') $(call with_interpreter,python3))
	@$(PYTHON) -m mypy --cache-dir $(BUILD)/mypy --explicit-package-bases --scripts-are-modules \
	  $(sort $(call sources,-name '*.py') $(call with_interpreter,python3))

# The object file stands for the headers that the source includes.
$(BUILD)/tidy/%.cpp.ok: $(BUILD)/obj/%.o .clang-tidy | lint-packages
	@mkdir -p $(@D)
	@echo "  TIDY $*.cpp"
	@clang-tidy --quiet $*.cpp -- $(RP_CPPFLAGS) $(CPPFLAGS) -fno-caret-diagnostics
	@touch $@
.SECONDARY: $(call objects,$(call sources,-name '*.cpp'))

format: ## format the C++ sources
	@clang-format -i $(CXX_FILES)
