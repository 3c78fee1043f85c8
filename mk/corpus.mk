# Checks against public test files, which are not part of the repository.

CORPUS ?= ../shared/corpus
corpus_PACKAGES := comet-ms:comet-ms ssw-align:ssw-align python3-pymzml:py/pymzml

.PHONY: test-corpus
test-corpus: $(COMMANDS) | test-packages corpus-packages ## check the formats against the files in CORPUS
	@test -f "$(CORPUS)/COUNTS.tsv" || { echo "$(CORPUS)/COUNTS.tsv is missing; set CORPUS" >&2; exit 2; }
	@RP_CORPUS="$$(realpath "$(CORPUS)")" $(PYTEST) tests/corpus
