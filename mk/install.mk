# Installing and packaging. Each command describes itself, so all of this follows from tools/.

PREFIX ?= /usr/local
MAINTAINER ?= The Ripplemake project
RELEASE := ripplemake-$(VERSION)
NAMES := $(notdir $(COMMANDS))
deb_PACKAGES := dpkg-dev:dpkg-shlibdeps
dist_PACKAGES := git:git
install_test_PACKAGES := $(deb_PACKAGES) $(dist_PACKAGES) ccache:ccache

# By their paths under both $(BUILD) and PREFIX.
SHARED := $(NAMES:%=share/man/man1/%.1) $(NAMES:%=share/bash-completion/completions/%) \
  $(NAMES:%=share/zsh/site-functions/_%) share/ripplemake/pipeline.schema.json \
  $(addprefix share/doc/ripplemake/,$(wildcard README.md LICENSE* docs/*.*))

describe = @mkdir -p $(@D) && $< $1 </dev/null >$@
$(BUILD)/share/man/man1/%.1: $(BUILD)/bin/%
	$(call describe,--describe=man)
$(BUILD)/share/bash-completion/completions/%: $(BUILD)/bin/%
	$(call describe,--describe=bash)
$(BUILD)/share/zsh/site-functions/_%: $(BUILD)/bin/%
	$(call describe,--describe=zsh)
$(BUILD)/share/ripplemake/pipeline.schema.json: $(BUILD)/bin/rp-gen
	$(call describe,--schema)
$(BUILD)/share/doc/ripplemake/%: %
	@mkdir -p $(@D) && cp $< $@

.PHONY: install uninstall dist deb test-install
# So that `sudo make install` has nothing left to write here, and neither have the tests.
all test: $(addprefix $(BUILD)/,$(SHARED))

install: all ## install under PREFIX (default /usr/local), with man pages and completion
	@install -D -t "$(DESTDIR)$(PREFIX)/bin" $(COMMANDS)
	@for file in $(SHARED); do \
	  install -D -m 644 $(BUILD)/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; \
	done
	@echo "Installed in $(DESTDIR)$(PREFIX)"

uninstall: ## remove what `make install` put under PREFIX
	@for file in $(NAMES:%=bin/%) $(SHARED); do rm -f "$(DESTDIR)$(PREFIX)/$$file" || exit; done
	@for own in ripplemake doc/ripplemake/docs doc/ripplemake; do \
	  own="$(DESTDIR)$(PREFIX)/share/$$own"; \
	  [ ! -d "$$own" ] || rmdir --ignore-fail-on-non-empty "$$own" || exit; \
	done

dist: | dist-packages ## pack the files that git tracks as build/ripplemake-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@git ls-files -z --error-unmatch . >$(BUILD)/dist-files
	@tar -czf $(BUILD)/$(RELEASE).tar.gz --transform='s,^,$(RELEASE)/,S' --mode=go=rX,u+w \
	  --owner=0 --group=0 --numeric-owner --mtime=@$$(git log -1 --format=%ct) \
	  --null -T $(BUILD)/dist-files
	@echo "Wrote $(BUILD)/$(RELEASE).tar.gz"

deb: all | deb-packages ## make a Debian package in build/
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s install DESTDIR=$(BUILD)/deb/debian/ripplemake PREFIX=/usr >/dev/null
	@cd $(BUILD)/deb && sh "$(CURDIR)/mk/deb.sh" $(VERSION) "$(MAINTAINER)" ..

test-install: | test-packages install_test-packages ## install from a .deb, a tarball and a clone
	@$(PYTEST) -n 0 tests/install
