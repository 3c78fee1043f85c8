# Fuzzing the parsers with libFuzzer, under ASan and UBSan.

fuzz_PACKAGES := clang:clang++ libclang-rt-dev:$(firstword \
  $(wildcard /usr/lib/llvm-*/lib/clang/*/include/sanitizer/asan_interface.h) sanitizer/absent.h)
FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZER := $(BUILD)/fuzz/fuzzer
FUZZ_CXX := clang++ -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all

# Only these are instrumented. The rest comes from the ordinary library.
FUZZED := $(filter-out %/formats.cpp %/idle_options.cpp %/lines.cpp %/raw.cpp %/regex_lines.cpp \
  %/exact_sum.cpp %/key.cpp,$(wildcard lib/format/*.cpp lib/record/*.cpp)) \
  lib/base/utf8.cpp lib/io/transcode.cpp lib/cloud/aws/listing.cpp lib/cloud/aws/refusal.cpp
FUZZ_OBJECTS := $(patsubst %.cpp,$(BUILD)/fuzz/obj/%.o,$(FUZZED) $(wildcard tests/fuzz/*.cpp))

# Coverage of the targets' own code would only distract the search.
$(BUILD)/fuzz/obj/lib/%.o: FUZZ_CXX += -fsanitize=fuzzer-no-link
$(BUILD)/fuzz/obj/%.o: %.cpp | build-packages fuzz-packages
	@mkdir -p $(@D)
	@echo "  FUZZ $<"
	@$(FUZZ_CXX) $(RP_CPPFLAGS) $(CPPFLAGS) -D_GLIBCXX_ASSERTIONS -MMD -MP -c -o $@ $<

$(FUZZER): STATIC :=
$(FUZZER): $(FUZZ_OBJECTS) $(LIBRARY)
	@$(FUZZ_CXX) -fsanitize=fuzzer $(RP_LDFLAGS) $(LDFLAGS) -o $@ $^ $(RP_LIBS) -lcurl -lpugixml

.PHONY: fuzz
fuzz: $(FUZZER) ## fuzz each parser for FUZZ_SECONDS, or those in FUZZ_TARGETS
	@sh tests/fuzz/run.sh $(FUZZER) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

-include $(wildcard $(FUZZ_OBJECTS:.o=.d))
