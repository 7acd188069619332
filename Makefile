# make           builds build/lurch          make test   runs the tests
# make deps      installs what is missing    make lint   checks the style
# make demo      checks a faulty example     make clean
# make install   into PREFIX; see also uninstall, dist and deb
#
# A build prints one line for each file. V=1 shows the commands instead.

VERSION = 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS ?= -Wall -Wextra
# A new kind of node must not compile until every switch over the kinds handles it.
override WARNINGS += -Werror=switch -Werror=switch-enum

# Debian's names for what `make deps` installs.
DEPENDENCIES = gcc libc6-dev m4 pkg-config libxml2-dev libjansson-dev libcunit1-dev \
    python3 duktape tcc

# These run pkg-config only inside a recipe, and so after `make deps`.
PACKAGES = libxml-2.0 jansson
STANDARD = -std=c11 -D_XOPEN_SOURCE=700 -ffp-contract=off
RUNTIME_FLAGS = $(STANDARD) -Iruntime
GENERATOR_FLAGS = $(STANDARD) -Igenerator -Iruntime -DLURCH_VERSION='"$(VERSION)"' \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
GENERATOR_LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm $(LDLIBS)
RUNTIME_LIBS = -pthread -lm

GENERATOR_SOURCES = $(wildcard generator/*/*.c generator/*/*/*.c)
# `lurch build --mpi` compiles the MPI part itself, so nothing here needs MPI. A standalone checker
# has a lurch_main of its own, and the loader is a program.
RUNTIME_SOURCES = $(filter-out runtime/mpi/% runtime/standalone/% runtime/loader/%, \
    $(wildcard runtime/*.c runtime/*/*.c))
GENERATOR_OBJECTS = $(GENERATOR_SOURCES:%.c=$(BUILD)/%.o)
RUNTIME_OBJECTS = $(RUNTIME_SOURCES:%.c=$(BUILD)/%.o)
LOADER_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard runtime/loader/*.c))
MAIN_OBJECT = $(BUILD)/generator/drive/main.o

# What lurch looks for beside its own executable.
HEADERS = $(patsubst runtime/%,$(BUILD)/include/%,$(wildcard runtime/lurch*.h))
MPI_SOURCE = $(BUILD)/mpi/exchange.c
STANDALONE = $(addprefix $(BUILD)/standalone/,lurch.h lurch_prelude.h lurch_reals.h core/core.h \
    core/core.c findings/severity.h findings/sending.h findings/sending.c standalone/main.c)
TEMPLATES = $(addprefix $(BUILD)/,$(wildcard templates/*))
HOME_FILES = $(BUILD)/loader $(HEADERS) $(MPI_SOURCE) $(STANDALONE) $(TEMPLATES)

# Under -j too, nothing is compiled until `make deps` has finished.
AFTER_DEPS = $(filter deps,$(MAKECMDGOALS))

# Put before a command, $(call SHOW,WORD) prints the word and the target in place of the command.
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
SHOW = $(if $(SILENT)$(filter 1,$(V)),,@printf '  %-5s%s\n' $1 $@;)

# One goal, with or without deps, is made on all cores, unless the user gives a -j. Several goals,
# as in `make test install`, are made in order. A sub-make takes its jobs from its parent.
SECOND_GOAL = $(word 2,$(filter-out deps,$(MAKECMDGOALS)))
# Make itself prefers a -j on the command line to this one, but not a -j in the environment.
INHERITED_JOBS = $(filter -j% --jobs%,$(shell echo " $$MAKEFLAGS"))
ifeq ($(MAKELEVEL)$(SECOND_GOAL)$(INHERITED_JOBS),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN || echo 1)
endif

# Under -j too, `make clean all` cleans first.
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

.PHONY: all objects deps demo lint lint-format lint-includes lint-tidy lint-scripts clean
.DELETE_ON_ERROR:

all: $(BUILD)/lurch

objects: $(GENERATOR_OBJECTS) $(RUNTIME_OBJECTS) $(LOADER_OBJECTS)

$(BUILD)/lurch: $(GENERATOR_OBJECTS) $(BUILD)/liblurch.a $(HOME_FILES)
	$(call SHOW,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $(GENERATOR_OBJECTS) $(GENERATOR_LIBS) -o $@

$(BUILD)/liblurch.a: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $@
	$(call SHOW,AR) $(AR) rcs $@ $^

# A model that it loads may call anything in the runtime, and in the library of mathematics.
$(BUILD)/loader: $(LOADER_OBJECTS) $(RUNTIME_OBJECTS)
	$(call SHOW,LINK) $(CC) $(CFLAGS) $(LDFLAGS) -rdynamic $^ -Wl,--no-as-needed $(RUNTIME_LIBS) \
	    -ldl -o $@

$(BUILD)/generator/%.o: generator/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call SHOW,CC) $(CC) $(GENERATOR_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/runtime/%.o: runtime/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call SHOW,CC) $(CC) $(RUNTIME_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fPIC \
	    -MMD -MP -c $< -o $@

$(BUILD)/include/%.h: runtime/%.h
	@mkdir -p $(@D)
	$(call SHOW,COPY) cp $< $@

$(BUILD)/mpi/%: runtime/mpi/%
	@mkdir -p $(@D)
	$(call SHOW,COPY) cp $< $@

$(BUILD)/standalone/%: runtime/%
	@mkdir -p $(@D)
	$(call SHOW,COPY) cp $< $@

$(BUILD)/templates/%: templates/%
	@mkdir -p $(@D)
	$(call SHOW,COPY) cp $< $@

deps:
	@tools/install-packages $(DEPENDENCIES)

# The example has a fault, so the demo succeeds only if lurch reports one.
demo: all
	@echo '$(BUILD)/lurch check examples/drawbridge.scxml'
	@$(BUILD)/lurch check examples/drawbridge.scxml; test $$? -eq 1

C_FILES = $(shell find generator runtime tests -name '*.[ch]')
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
SHELL_FILES = $(shell grep -rlE '^\#!.*(/| )(ba)?sh$$' .ci tools tests packaging) \
    packaging/completion.bash
PYTHON_FILES = $(shell find tests -name '*.py')

lint: lint-format lint-includes lint-scripts lint-tidy

lint-includes:
	tools/check-includes

lint-format:
	$(call SHOW,LINT) clang-format --dry-run --Werror $(C_FILES)

lint-scripts:
	shellcheck $(SHELL_FILES)
	$(if $(PYTHON_FILES),flake8 --max-line-length 100 $(PYTHON_FILES))
	$(if $(PYTHON_FILES),mypy --strict --cache-dir $(BUILD)/mypy $(PYTHON_FILES))

# At its default depth the analyzer takes about three seconds a file.
ANALYZER_FLAGS ?= -Xclang -analyzer-config -Xclang max-nodes=10000

lint-tidy: $(TIDY_STAMPS)

$(BUILD)/tidy/runtime/mpi/%.ok: PACKAGES += mpi-c

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call SHOW,TIDY) clang-tidy --quiet $< -- \
	    $(GENERATOR_FLAGS) -Itests -Itests/unit $(WARNINGS) $(ANALYZER_FLAGS)
	@touch $@

clean:
	rm -rf $(BUILD)

include packaging/packaging.mk
-include tests/tests.mk
-include tests/fuzz/fuzz.mk
-include tests/bench/bench.mk
-include $(GENERATOR_OBJECTS:.o=.d) $(RUNTIME_OBJECTS:.o=.d) $(LOADER_OBJECTS:.o=.d)
