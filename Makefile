# A short front to Cargo and CMake. CMakeLists.txt describes the build and the install.

PREFIX ?= /usr/local
# Cargo's profile for the library under CMake. `dev` builds sooner and runs slower.
PROFILE ?= release
# A regular expression that picks among CTest's tests.
ONLY ?= .
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# The processor that `make dist` builds for, x86_64 or aarch64, and where it leaves the archive.
ARCH := $(shell uname -m)
DIST := dist

BUILD := build/$(PROFILE)
# An optimised build takes most of the time, so `test` and `test-dist` make one only if asked to.
TEST_PROFILE := $(if $(filter file,$(origin PROFILE)),dev,$(PROFILE))
DEMO := build/demo
# The tools of .ci/requirements.txt.
VENV := build/tools
# The compilers and the glibc of tests/dist/old-systems.txt.
OLD_SYSTEMS := build/old-systems
PIP_INSTALL := $(VENV)/bin/pip install --quiet --disable-pip-version-check
CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING -DCMAKE_INSTALL_MESSAGE=NEVER \
	-DCMAKE_INSTALL_LIBDIR=lib -DCUESIM_CARGO_PROFILE=$(PROFILE)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
CTEST = ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error
BUILD_TOOLS := cc:gcc cmake:cmake
# The GNU name of ARCH, if that is not this machine's. Cross compilers and their packages bear it.
CROSS = $(filter-out $(shell uname -m)-%,$(ARCH)-linux-gnu)
gnu_tool = $(if $(CROSS),$(CROSS)-$1:$1-$(subst _,-,$(CROSS)),$1:$1)
PACKAGE_TOOLS := abidiff:abigail-tools flang-new-19:flang-19 git:git
# Each MPI goes by its own name. Where both are installed, Debian leaves `mpirun` to Open MPI.
MPI_TOOLS := mpirun.openmpi:openmpi-bin /usr/share/doc/libopenmpi-dev:libopenmpi-dev \
	mpirun.mpich:mpich /usr/share/doc/libmpich-dev:libmpich-dev
TEST_TOOLS := $(BUILD_TOOLS) c++:g++ gfortran:gfortran pkg-config:pkg-config python3:python3 \
	/usr/share/i18n/locales/de_DE:locales chromium:chromium pdftotext:poppler-utils \
	$(MPI_TOOLS) /usr/include/cvode/cvode.h:libsundials-dev

PYTHON_HEADERS = .ci/require \
	"$$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h:python3-dev"

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all install dist wheel portable-tools demo test test-rust test-hosts memcheck test-packages \
	test-dist test-programs compare-hosts bench tools lint generate abi-baseline clean

all:
	@.ci/require $(BUILD_TOOLS)
	$(CONFIGURE) -DCUESIM_TESTS=OFF -DCUESIM_PYTHON=OFF
	$(COMPILE)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"
	@echo "cuesim is installed in $(PREFIX)"

# An archive of all that is installed. It works wherever it is unpacked, without Rust, and on old
# systems too.
dist: BUILD := build/$(PROFILE)-$(ARCH)
dist: portable-tools
	@.ci/require $(call gnu_tool,gfortran)
	$(CONFIGURE) --toolchain bindings/cmake/portable.cmake -DCUESIM_ARCH=$(ARCH)
	$(COMPILE)
	cpack --config $(BUILD)/CPackConfig.cmake -D CPACK_OUTPUT_FILE_PREFIX="$(abspath $(DIST))"

# The Python package for this machine's processor, which likewise needs no Rust and no new system.
wheel: portable-tools $(VENV)/ready
	$(if $(CROSS),$(error A wheel is built on the processor that it is for))
	@$(PYTHON_HEADERS)
	$(VENV)/bin/pip wheel . --quiet --disable-pip-version-check --no-deps --no-build-isolation \
		--wheel-dir $(DIST) \
		--config-settings=cmake.toolchain-file="$(CURDIR)/bindings/cmake/portable.cmake" \
		--config-settings=cmake.define.CUESIM_CARGO_PROFILE=$(PROFILE) \
		--config-settings=wheel.tags=cp310-abi3-manylinux_2_17_$(ARCH)

# What bindings/cmake/portable.cmake needs.
portable-tools: $(VENV)/bin/python-zig
	$(if $(filter x86_64 aarch64,$(ARCH)),,$(error ARCH is x86_64 or aarch64, not '$(ARCH)'))
	@.ci/require $(BUILD_TOOLS) $(call gnu_tool,gcc)
	@target=$(ARCH)-unknown-linux-gnu; \
	[ -d "$$(rustc --print target-libdir --target $$target)" ] || rustup target add $$target

demo:
	@.ci/require gfortran:gfortran
	@$(MAKE) install PREFIX="$(CURDIR)/$(DEMO)"
	gfortran -I$(DEMO)/lib/cuesim/fortran -J$(DEMO) examples/satellite/satellite.f90 \
		-o $(DEMO)/satellite -L$(DEMO)/lib -lcuesim_fortran -lcuesim -Wl,-rpath,"$(CURDIR)/$(DEMO)/lib"
	cp examples/satellite/satellite.scn examples/satellite/images.csv $(DEMO)
	cd $(DEMO) && ./satellite
	@echo
	@echo "The report, which any browser opens, is $(DEMO)/satellite.html"
	@echo "The trace is $(DEMO)/satellite.csv, and for https://ui.perfetto.dev $(DEMO)/satellite.json"

test: test-rust
	@$(MAKE) test-hosts PROFILE=$(TEST_PROFILE)

test-rust:
	@.ci/require cc:gcc
	cargo test --locked

# All that is tested through CMake: the bindings, the examples, the docs and the installed copy.
test-hosts: test-programs $(VENV)/ready
	$(CTEST) -R '$(ONLY)' -LE 'memcheck|packages'

memcheck: test-programs
	@.ci/require valgrind:valgrind
	$(CTEST) -R '$(ONLY)' -L memcheck

# The ABI, a second Fortran compiler, and FMPy, pip, and the other ways to build from source.
test-packages: test-programs $(VENV)/ready
	@.ci/require $(PACKAGE_TOOLS)
	PATH="$$PATH:$(CURDIR)/$(VENV)/bin" $(CTEST) -R '$(ONLY)' -L packages

# The wheel, and the archives of `make dist`, on glibc 2.17: one runs here, and the other under qemu-user.
test-dist: BUILD := build/test-dist
test-dist: $(OLD_SYSTEMS)/ready $(VENV)/ready
	@.ci/require $(BUILD_TOOLS) c++:g++ pkg-config:pkg-config qemu-aarch64:qemu-user
	rm -rf $(BUILD)/archives
	@for arch in x86_64 aarch64; do \
		$(MAKE) dist ARCH=$$arch PROFILE=$(TEST_PROFILE) DIST=$(BUILD)/archives || exit; \
	done
	@$(MAKE) wheel PROFILE=$(TEST_PROFILE) DIST=$(BUILD)/archives
	cmake -S tests/dist -B $(BUILD) --log-level=WARNING -DPROFILE=$(TEST_PROFILE) \
		-DARCHIVES="$(CURDIR)/$(BUILD)/archives" -DOLD_SYSTEMS="$(CURDIR)/$(OLD_SYSTEMS)"
	$(CTEST) -R '$(ONLY)'

$(OLD_SYSTEMS)/ready: tests/dist/old-systems.txt
	@command -v micromamba >/dev/null || { echo "Please install micromamba" >&2; exit 1; }
	micromamba create --quiet --yes --override-channels --channel conda-forge \
		--prefix "$(CURDIR)/$(OLD_SYSTEMS)" --file $<
	@touch $@

test-programs:
	@.ci/require $(TEST_TOOLS)
	@$(PYTHON_HEADERS)
	$(CONFIGURE) -DCUESIM_TESTS=ON -DCUESIM_PYTHON=ON -DPython_EXECUTABLE="$$(command -v python3)"
	$(COMPILE)

# Runs SCENARIO from C, C++ and Fortran, through an installed copy, and compares the traces.
compare-hosts:
	@.ci/require $(TEST_TOOLS)
	@$(MAKE) install PREFIX="$(CURDIR)/$(DEMO)"
	python3 -B tests/hosts.py $(DEMO) "$(or $(SCENARIO),examples/heater/orbit.scn)"

# Speed and memory, as Markdown. It needs the machine to itself. docs/planning.md has the planner's.
bench: $(VENV)/ready
	@.ci/require $(TEST_TOOLS) /usr/include/systemc.h:libsystemc-dev
	@status=0; for part in engine processes timeline trace study; do \
		PYTHON="$(CURDIR)/$(VENV)/bin/python" benches/$$part/run || status=1; echo; \
	done; exit $$status

# All that the tests and the linters need, at once.
tools: $(VENV)/ready
	@.ci/require $(TEST_TOOLS) $(PACKAGE_TOOLS) valgrind:valgrind qemu-aarch64:qemu-user \
		$(foreach ARCH,x86_64 aarch64,$(call gnu_tool,gcc) $(call gnu_tool,gfortran))
	@$(PYTHON_HEADERS)

$(VENV)/bin/pip:
	@.ci/require python3:python3
	@python3 -c 'import ensurepip' 2>/dev/null || .ci/require /usr/share/doc/python3-venv:python3-venv
	python3 -m venv $(VENV)

$(VENV)/ready: .ci/requirements.txt | $(VENV)/bin/pip
	$(PIP_INSTALL) --requirement $<
	@touch $@

$(VENV)/bin/python-zig: .ci/requirements.txt | $(VENV)/bin/pip
	$(PIP_INSTALL) --constraint $< ziglang
	@touch $@

lint: $(VENV)/ready
	cargo fmt --check
	cargo fmt --check --manifest-path benches/engine/simcore/Cargo.toml
	cargo clippy --locked --all-targets -- -D warnings
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy --strict --cache-dir build/mypy \
		$$(git ls-files '*.py' '*.pyi' ':!bindings/python/tests/' ':!bindings/fmi/tests/')
	@.ci/require cmake:cmake cc:gcc
	cc -fsyntax-only -Wall -Wextra -Werror -Iinclude -Ibenches \
		$$(git ls-files 'benches/*.c' ':!benches/study/')
	cmake -DOUTPUT=build/lint -P bindings/cmake/join.cmake
	$(VENV)/bin/fortitude check build/lint/cuesim.f90 $$(git ls-files '*.f90' ':!bindings/fortran/cuesim.f90')

# Refreshes the committed files that follow from src/ffi. build.rs writes the header, and
# bindings/generate the plain calls of the bindings.
generate:
	messages=$$(cargo check --lib --message-format=json-render-diagnostics) && \
	out=$$(printf '%s\n' "$$messages" | sed -n 's|.*"out_dir":"\([^"]*/cuesim-[^/"]*/out\)".*|\1|p') && \
	install -D -m 644 "$$out/cuesim.h" include/cuesim.h
	PYTHONPATH=bindings python3 -B -m generate

# Makes today's C API and bindings the ones that all later versions must keep.
abi-baseline: all
	@.ci/require abidw:abigail-tools python3:python3
	python3 -B tests/abi.py --record $(BUILD)/libcuesim.so
	python3 -B tests/released.py --record $(BUILD)/joined

clean:
	rm -rf build dist
	cargo clean
