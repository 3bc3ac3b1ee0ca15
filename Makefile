# Everything that these targets install goes into .venv/ and .tools/, inside the checkout.

export PYTHON ?= python3
VERSION := $(shell cut -d '"' -f 2 python/oncometric/version.py)
IMAGE ?= localhost/oncometric:$(VERSION)
ENGINE ?= $(if $(shell command -v podman),podman,docker)

OLDEST_NEXTFLOW := .tools/nextflow-24.10.8/nextflow
STRICT_NEXTFLOW := .tools/nextflow-25.04.4/nextflow
OWN_NEXTFLOW := $(shell command -v nextflow)
FETCHED := $(if $(OWN_NEXTFLOW),,$(OLDEST_NEXTFLOW))
ACTIVATE := export PATH="$$PWD/.venv/bin:$$PATH$(if $(FETCHED),:$$PWD/$(dir $(FETCHED)))" &&
PIP := .venv/bin/python -m pip install --quiet --no-cache-dir --disable-pip-version-check

.PHONY: demo test nf-test lint image sif schema lock

demo: .venv/.package $(FETCHED)
	$(ACTIVATE) nextflow run . -profile test --outdir results $(ARGS)

test: .venv/.dev $(FETCHED) $(if $(FETCHED),$(STRICT_NEXTFLOW))
	$(ACTIVATE) pytest --numprocesses logical --maxprocesses 4 $(ARGS)
	@$(MAKE) --no-print-directory nf-test

nf-test: .venv/.package $(FETCHED)
	@$(ACTIVATE) if command -v nf-test >/dev/null; then nf-test test; \
	else echo "nf-test is not installed, so its tests did not run."; fi

lint: .venv/.dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

image:
	@scripts/require $(ENGINE)
	$(ENGINE) build --tag $(IMAGE) $(BUILD_ARGS) .

sif: image
	@scripts/require apptainer
	mkdir -p dist
	rm -f dist/image.tar
	$(ENGINE) save --output dist/image.tar $(IMAGE)
	apptainer build --force dist/oncometric-$(VERSION).sif docker-archive:dist/image.tar
	rm dist/image.tar

schema: .venv/.package
	.venv/bin/python scripts/write_schema.py

lock:
	@scripts/require uv
	uv pip compile pyproject.toml --quiet --upgrade --generate-hashes --no-annotate --python-version 3.11 \
		--python-platform linux --custom-compile-command "make lock" --output-file requirements.lock

.venv/pyvenv.cfg:
	@scripts/require python
	$(PYTHON) -m venv .venv

.venv/.package: pyproject.toml | .venv/pyvenv.cfg
	$(PIP) --editable .
	@touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/.package

.tools/nextflow-%/nextflow: $(wildcard scripts/nextflow/*)
	@scripts/require java mvn
	mvn --quiet --batch-mode --file scripts/nextflow/pom.xml --activate-profiles $* \
		-Dmaven.repo.local="$$PWD/.tools/maven" -DoutputDirectory="$$PWD/$(@D)/lib" dependency:copy-dependencies
	cp scripts/nextflow/nextflow $@
	cd $(@D) && NEXTFLOW_CLASSES=ArchiveClassesAtExit ./nextflow -quiet run "$(CURDIR)/scripts/nextflow/warm-up.nf"
