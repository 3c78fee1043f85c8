# The cloud commands' libraries, and their tests against servers on loopback.

CLOUD_TESTS := $(BUILD)/tests/cloud
$(BUILD)/bin/rp-s3sync $(BUILD)/bin/rp-lambda $(CLOUD_TESTS): RP_LIBS += \
  -lcurl -lcrypto -lpugixml -lzip

cloud_PACKAGES := iproute2:ip curl:curl openssl:openssl python3-botocore:py/botocore \
  slurmctld:slurmctld slurmd:slurmd slurm-client:srun munge:munged
# Debian has no MinIO and no moto, so these come from conda-forge.
CLOUD_SERVERS := minio-server:minio moto:moto_server flask:moto_server flask-cors:moto_server

$(call objects,tests/cloud/unit.cpp): | test-packages
$(CLOUD_TESTS): $(call objects,tests/cloud/unit.cpp) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK)

.PHONY: test-cloud
test-cloud: $(COMMANDS) $(CLOUD_TESTS) ## test S3, Lambda and Slurm against local servers
test-cloud: | test-packages cloud-packages
	@sh mk/conda.sh $(CONDA_DIR) $(CLOUD_SERVERS)
	@tests/cloud/isolated $(CLOUD_TESTS)
	@tests/cloud/isolated $(PYTEST) tests/cloud
