# The cloud commands' libraries, and their tests against servers on loopback.

CLOUD_TESTS := $(BUILD)/tests/cloud
$(BUILD)/bin/rp-s3sync $(BUILD)/bin/rp-lambda $(CLOUD_TESTS): RP_LIBS += \
  -lcurl -lcrypto -lpugixml -lzip

cloud_PACKAGES := iproute2:ip curl:curl openssl:openssl python3-botocore:py/botocore \
  slurmctld:slurmctld slurmd:slurmd slurm-client:srun munge:munged
# Debian has none of these.
CLOUD_SERVERS := $(BUILD)/cloud-servers
$(CLOUD_SERVERS)/.installed:
	@command -v micromamba >/dev/null || \
	  { echo "MinIO and moto come from conda-forge: install micromamba first" >&2; exit 1; }
	micromamba create -q -y -p $(abspath $(@D)) -c conda-forge minio-server moto flask flask-cors s5cmd
	@touch $@

$(call objects,tests/cloud/unit.cpp): | test-packages
$(CLOUD_TESTS): $(call objects,tests/cloud/unit.cpp) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK)

.PHONY: test-cloud
test-cloud: $(COMMANDS) $(CLOUD_TESTS) ## test S3, Lambda and Slurm against local servers
test-cloud: $(CLOUD_SERVERS)/.installed | test-packages cloud-packages
	@tests/cloud/isolated $(CLOUD_TESTS)
	@tests/cloud/isolated $(PYTEST) tests/cloud
