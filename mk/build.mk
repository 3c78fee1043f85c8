# Compiling: every tools/NAME.cpp becomes $(BUILD)/bin/NAME, linked with what it uses of lib/.

VERSION := 0.1.0
BUILD ?= build
CXXFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Wshadow=local -Wno-missing-field-initializers $(if $(WERROR),-Werror)
RP_CPPFLAGS := -std=c++20 -Ilib -I$(BUILD)/include -DRP_VERSION='"$(VERSION)"'
RP_CXXFLAGS := $(WARNINGS) -pthread -ffunction-sections -fdata-sections
RP_LDFLAGS := -pthread -Wl,--gc-sections,--as-needed
# Loading shared libraries would double the time of a small job. STATIC= links them all the same.
STATIC ?= $(if $(findstring -fsanitize,$(CXXFLAGS)),,yes)
ARCHIVED := -lpcre2-8 -lzstd -lgmp -lnettle
AS_ARCHIVES := -static-libstdc++ -static-libgcc -Wl,-Bstatic $(ARCHIVED) -Wl,-Bdynamic
# Packages learn from the cloud commands that simdjson is needed; the filters load it on first use.
AS_SHARED := $(ARCHIVED) -Wl,--no-as-needed -lsimdjson -Wl,--as-needed
RP_LIBS = $(if $(STATIC),$(AS_ARCHIVES),$(AS_SHARED)) -lxxhash -lisal
$(BUILD)/bin/rp-s3sync $(BUILD)/bin/rp-lambda $(BUILD)/tests/cloud: STATIC :=

LIB_SOURCES := $(wildcard lib/*/*.cpp lib/*/*/*.cpp)
LIBRARY := $(BUILD)/libripplemake.a
COMMANDS := $(patsubst tools/%.cpp,$(BUILD)/bin/%,$(wildcard tools/*.cpp))
objects = $(patsubst %.cpp,$(BUILD)/obj/%.o,$1)
LINK = $(CXX) $(CXXFLAGS) $(RP_LDFLAGS) $(LDFLAGS) -o $@ $^ $(RP_LIBS) $(LDLIBS)

$(BUILD)/obj/%.o: %.cpp | build-packages
	@mkdir -p $(@D)
	@echo "  CXX  $<"
	@$(CXX) $(RP_CPPFLAGS) $(CPPFLAGS) $(RP_CXXFLAGS) $(CXXFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(call objects,$(LIB_SOURCES))
	@rm -f $@
	@$(AR) rcs $@ $^

$(COMMANDS): $(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	@echo "  LINK $@"
	@$(LINK)

# The text that rp-gen writes into a Makefile is compiled in, so an installed rp-gen needs no files.
$(BUILD)/include/%.inc: mk/%
	@mkdir -p $(@D)
	@{ printf 'R"embedded('; cat $<; printf ')embedded"\n'; } > $@
$(BUILD)/include/simdjson_name.inc: | build-packages
	@mkdir -p $(@D)
	@objdump -p "$$($(CXX) -print-file-name=libsimdjson.so)" | sed -n 's/ *SONAME *\(.*\)/"\1"/p' | grep . > $@
$(call objects,lib/base/simdjson_loader.cpp): $(BUILD)/include/simdjson_name.inc
$(call objects,lib/make/makefile.cpp): $(BUILD)/include/pipeline.mk.inc
$(call objects,lib/make/watch/report.cpp): $(BUILD)/include/report.html.inc

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
