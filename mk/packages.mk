# System packages. The goals in INSTALLING_GOALS install what is missing; the others only name it.

INSTALLING_GOALS := demo test test-% bench bench-% lint sanitize sanitize-% fuzz stress
PACKAGES = sh mk/packages.sh $(if $(filter $(INSTALLING_GOALS),$(MAKECMDGOALS)),install,check)

# Each is PACKAGE:PROBE, where the probe is a header, a command, or py/ and a Python module.
build_PACKAGES := g++:$(firstword $(CXX)) nlohmann-json3-dev:nlohmann/json.hpp \
  libcxxopts-dev:cxxopts.hpp libsimdjson-dev:simdjson.h libpcre2-dev:pcre2.h \
  libxxhash-dev:xxhash.h libzstd-dev:zstd.h libisal-dev:isa-l/igzip_lib.h \
  libhwy-dev:hwy/highway.h libgmp-dev:gmpxx.h libcurl4-openssl-dev:curl/curl.h \
  libssl-dev:openssl/evp.h libpugixml-dev:pugixml.hpp libzip-dev:zip.h nettle-dev:nettle/sha1.h

# The Python that the system's packages are for.
PYTHON ?= /usr/bin/python3
export CXX PYTHON

# NAME-packages sees to $(NAME_PACKAGES).
%-packages:
	@$(PACKAGES) $($*_PACKAGES)
