# The benchmark, and the generator of its inputs and of data/.

MAKE_DATA := $(BUILD)/tests/make_data

$(MAKE_DATA): $(call objects,tests/bench/make_data.cpp)
	@mkdir -p $(@D)
	@$(LINK)

.PHONY: data
# With this seed no two of the ten most-read articles tie.
data: $(MAKE_DATA) ## make the sample logs in data/ again
	$(MAKE_DATA) clean-log 1 10000 $(patsubst %,data/access-%.log,01 02 03 04 05 06 07 08 09 10)
