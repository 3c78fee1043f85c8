# The tests under sanitizers. Each has a build of its own, in $(BUILD)/address and $(BUILD)/thread.

address_FLAGS := -fsanitize=address,undefined,float-cast-overflow -D_GLIBCXX_ASSERTIONS
# As a shared library beside ASan, GCC's UBSan ignores log_path.
address_LINKING := -static-libasan -static-libubsan
address_TESTS := tests/commands tests/pipelines
address_CLOUD_TESTS := tests/cloud

# TSan takes every clone() for a fork, and hangs on one that shares memory; it does not see __clone().
thread_FLAGS := -fsanitize=thread -Dclone=__clone
thread_TESTS := tests/commands/test_threads.py tests/commands/test_properties.py \
  tests/commands/test_bad_input.py tests/commands/test_compression.py \
  tests/pipelines/test_large_results.py
thread_CLOUD_TESTS := tests/cloud/test_mirror.py tests/cloud/test_faults.py

.PHONY: sanitize sanitize-address sanitize-thread sanitized
sanitize: ## run the tests under ASan and UBSan, and those with threads under TSan
	@$(MAKE) sanitize-address
	@$(MAKE) sanitize-thread

sanitize-address sanitize-thread: sanitize-%: $(COMMANDS) | test-packages cloud-packages
	@sh mk/conda.sh $(CONDA_DIR) $(CLOUD_SERVERS)
	@PATH="$$PATH:$(CONDA_DIR)/bin" $(MAKE) sanitized RP_SANITIZER=$* BUILD=$(BUILD)/$* WERROR= \
	  PLAIN=$(BUILD) CXXFLAGS='-O1 -g1 -fno-sanitize-recover=all $($*_FLAGS)' \
	  LDFLAGS='$($*_LINKING)'

# Reports go to files, so that one counts even where a test expects its command to fail.
REPORTS := $(abspath $(BUILD)/reports)
# The cloud tests get plain filters: sanitized ones would not fit in a Lambda package.
CLOUD_BIN := $(BUILD)/cloud-bin
sanitized: $(COMMANDS) $(UNIT_TESTS) $(addprefix $(BUILD)/,$(SHARED))
	@rm -rf $(REPORTS) $(CLOUD_BIN) && mkdir -m 1777 $(REPORTS)
	@cp -r $(PLAIN)/bin $(CLOUD_BIN) && cp $(BUILD)/bin/rp-s3sync $(BUILD)/bin/rp-lambda $(CLOUD_BIN)
	@options='log_path="$(REPORTS)/report":log_exe_name=1:print_stacktrace=1'; status=0; \
	export ASAN_OPTIONS="$$options" UBSAN_OPTIONS="$$options" TSAN_OPTIONS="$$options"; \
	$(UNIT_TESTS) || status=1; \
	$(PYTEST) $($(RP_SANITIZER)_TESTS) || status=1; \
	tests/cloud/isolated $(call pytest_with,$(CLOUD_BIN)) $($(RP_SANITIZER)_CLOUD_TESTS) || status=1; \
	! grep -rh . $(REPORTS) && exit $$status
