# The everyday commands. Each installs the Debian packages that it lacks; CMake does the building.

PYTHON := /usr/bin/python3
CONFIGURE := cmake -G Ninja -DCMAKE_BUILD_TYPE=RelWithDebInfo
# By clang, for libFuzzer, and so that the tests can compare two compilers' builds.
SANITIZED := -DCMAKE_C_COMPILER=clang-22 -DHONE_TESTS=ON -DHONE_SANITIZE=ON \
	'-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -g1'
# Elsewhere than on Debian, install the libraries yourself and pass INSTALL_PACKAGES=true.
INSTALL_PACKAGES := tools/install-packages
C_FILES = $(shell find src tests bench examples -name '*.[ch]')

PREFIX := /usr/local
FUZZ_SECONDS := 300

.PHONY: all demo manual install deb test fuzz lint format bench-size bench-size-short \
	bench-cost bench-cost-short bench-search bench-search-short bench-auto bench-speed bench-speed-short bench-blas \
	bench-blas-exact bench-blas-short bench-learn bench-learn-short model campaign campaign-short \
	campaign-classic clean
.NOTPARALLEL:

all: build/build.ninja
	@ninja -C build

build/build.ninja:
	@$(INSTALL_PACKAGES) build
	$(CONFIGURE) -S . -B build

demo: all
	@$(INSTALL_PACKAGES) demo
	rm -rf build/demo && cp -r examples/convert build/demo
	cd build/demo && ../bin/hone tune --for size --check 'make test' --budget 1m --lock hone.lock -- make

manual: all
	@$(INSTALL_PACKAGES) install
	ninja -C build manual

install: manual
	DESTDIR='$(DESTDIR)' cmake --install build --prefix '$(PREFIX)'

deb: manual
	@$(INSTALL_PACKAGES) deb
	cd build && cpack

# Packages are installed while the compiler works.
test: build/build.ninja
	@$(INSTALL_PACKAGES) lint test cross install deb & ninja -C build; built=$$?; wait $$! && exit $$built
	$(MAKE) lint build/cctools
	ninja -C build planted list_starts manual
	$(CONFIGURE) $(SANITIZED) -S . -B build/sanitize >/dev/null
	ninja -C build/sanitize all test-programs
	$(PYTHON) -m pytest -q -n auto tests

# For the tests of clusters, which are skipped on a machine without micromamba.
build/cctools:
	if command -v micromamba; then \
		micromamba create -y -q -p "$$PWD/$@" --override-channels -c conda-forge ndcctools; fi

fuzz: all
	@$(INSTALL_PACKAGES) test
	$(CONFIGURE) $(SANITIZED) -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link -S . -B build/fuzz >/dev/null
	ninja -C build/fuzz fuzz_parsers && mkdir -p build/fuzz/corpus
	build/fuzz/tests/fuzz_parsers -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=build/fuzz/ \
		build/fuzz/corpus tests/fuzz/seeds

lint: all
	@$(INSTALL_PACKAGES) lint test cross
	cmake -S . -B build -DHONE_TESTS=ON >/dev/null
	clang-format-22 --dry-run --Werror $(C_FILES)
	$(PYTHON) -m flake8 bench tests
	$(PYTHON) -m mypy --strict --cache-dir build/mypy bench
	tools/tidy

format:
	@clang-format-22 -i $(C_FILES)

bench-size bench-size-short: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/size.py $(if $(findstring short,$@),--short)

bench-speed bench-speed-short: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/speed.py $(if $(findstring short,$@),--programs gsm --budget 1m --rounds 20 --null-runs 0)

bench-blas bench-blas-exact bench-blas-short: all
	@$(INSTALL_PACKAGES) cross blas
	$(PYTHON) bench/blas.py $(if $(findstring exact,$@),--exact) \
		$(if $(findstring short,$@),--short --routines dgemm --kernels lu --budget 25s)

bench-learn bench-learn-short: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/learn.py $(if $(findstring short,$@),--programs nanopb --targets x86-64)

model: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/train.py

bench-cost bench-cost-short: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/cost.py $(if $(findstring short,$@),--short)

bench-search bench-search-short: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/search.py $(if $(findstring short,$@),--programs zeroin sieve --length 6)

bench-auto: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/search.py --parts auto

campaign: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/campaign.py
	$(PYTHON) bench/promises.py
	$(PYTHON) bench/nests.py

campaign-short: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/campaign.py --rounds 1 --scale 0.3 --suites csmith torture c++ fortran

campaign-classic: all
	@$(INSTALL_PACKAGES) cross bench
	$(PYTHON) bench/classic.py

clean:
	rm -rf build
