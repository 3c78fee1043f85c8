# Compiling: every tools/NAME.cpp becomes $(BUILD)/bin/NAME, linked with what it uses of lib/.

VERSION := 0.1.0
BUILD ?= build
CXXFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Wshadow=local -Wno-missing-field-initializers $(if $(WERROR),-Werror)
RP_CPPFLAGS := -std=c++20 -Ilib -I$(BUILD)/include -DRP_VERSION='"$(VERSION)"'
RP_CXXFLAGS := $(WARNINGS) -pthread -ffunction-sections -fdata-sections
RP_LDFLAGS := -pthread -Wl,--gc-sections,--as-needed
RP_LIBS := -lsimdjson -lpcre2-8 -lxxhash -lzstd -lisal -lgmp -lnettle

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
$(call objects,lib/make/makefile.cpp): $(BUILD)/include/pipeline.mk.inc
$(call objects,lib/make/watch/report.cpp): $(BUILD)/include/report.html.inc

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
