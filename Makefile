# Every target sets up what it needs in .venv. They need Python 3.11 or later, and make.
PYTHON ?= python3
COURSE ?= my-course
VENV := .venv
BINDER := $(CURDIR)/.binder-env
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)
PY := $(VENV)/bin/python

.PHONY: lab test lint test-browser test-install test-binder test-ftorch notebooks docs bench wheel

lab: $(VENV)/.course  ## copy the lessons to my-course/, and open the first
	$(PY) -m layoutviz lab "$(COURSE)"

test: $(VENV)/.course $(VENV)/.test  ## unit tests, doctests, and every lesson under strict nbval
	$(PY) -m pytest --doctest-modules --nbval --nbval-current-env tests layoutviz notebooks

lint: $(VENV)/.test
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy

test-browser: docs $(VENV)/.test  ## real JupyterLab and the site, in Chromium
	$(PY) -m pytest -m browser tests/browser

test-install: $(VENV)/.course $(VENV)/.test  ## the course, installed from a wheel and from git
	$(PY) -m pytest -m install tests/test_install.py

test-ftorch: $(VENV)/.course $(VENV)/.test  ## the advice, on the FTorch in FTORCH_ARCHIVE; needs cmake
	FTORCH_ARCHIVE="$(FTORCH_ARCHIVE)" $(PY) -m pytest -m ftorch tests/systems

test-binder: $(VENV)/.binder  ## needs micromamba and gfortran
	$(PY) -m repo2docker --no-build . > /dev/null
	micromamba create --yes --quiet --prefix "$(BINDER)" --file binder/environment.yml
	JUPYTERLAB_WORKSPACES_DIR="$(BINDER)/workspaces" PATH="$(BINDER)/bin:$$PATH" bash binder/postBuild
	cd notebooks && PATH="$(BINDER)/bin:$$PATH" "$(BINDER)/bin/python" -m pytest -o pythonpath= \
		--noconftest --nbval --nbval-current-env .

notebooks: $(VENV)/.course $(VENV)/.test  ## execute the lessons again, in place
	$(PY) scripts/run_notebooks.py
	$(PY) scripts/readme_picture.py

docs: $(VENV)/.course $(VENV)/.docs  ## the site, in build/site
	$(PY) -m sphinx --fresh-env --fail-on-warning --doctree-dir build/doctrees docs build/site

bench: $(VENV)/.course $(VENV)/.test $(VENV)/.bench  ## needs Chromium
	$(PY) -m benchmarks

wheel: $(VENV)/.test
	$(PY) -m build

$(PY):
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("layoutviz needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

# One stamp for each extra in pyproject.toml.
$(VENV)/.%: pyproject.toml constraints.txt | $(PY)
	$(PY) -m pip install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@
