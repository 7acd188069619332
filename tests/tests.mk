# The tests. docs/testing.md describes them.
PYTHON ?= python3
SUITES ?= ../shared
# The suites that `make unit` runs, or the cases of a conformance target; all by default.
ONLY ?=
# A regular expression for the names of cases that a target leaves out.
WITHOUT ?=

UNIT = $(BUILD)/tests/unit/unit
UNIT_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))
UNIT_SUBJECTS = $(filter-out $(MAIN_OBJECT),$(GENERATOR_OBJECTS)) $(BUILD)/liblurch.a
UNIT_LIBRARIES = $(shell pkg-config --libs $(PACKAGES) cunit) -lm -pthread $(LDLIBS)
DRIVER = LURCH=$(abspath $(BUILD))/lurch LURCH_CACHE=$(abspath $(BUILD))/tests/cache \
    LURCH_TEST_FILES=$(abspath $(BUILD))/tests/files LURCH_TEST_WITHOUT='$(WITHOUT)' $(PYTHON) -B -m

.PHONY: unit test test-exact test-ecmascript test-limits test-ranks test-races test-slow \
    test-platforms test-exports test-manual conformance conformance-qt conformance-tests \
    conformance-adoption conformance-beem test-diff

unit: $(UNIT)
	$(UNIT) $(ONLY)

test: all $(UNIT)
	$(call SHOW,RUN) $(DRIVER) tests.drivers.everything $(UNIT)

test-slow: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.slow

test-exact: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.random_charts exact --seed 10 --count 20

test-diff: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.compare_diff --seed 10 --count 18

test-ecmascript: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.ecmascript node

test-limits: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.limits

test-ranks: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.ranks

test-races: all
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/races CFLAGS='-O1 -g -fsanitize=thread' \
	    $(BUILD)/races/liblurch.a
	$(call SHOW,RUN) $(DRIVER) tests.drivers.races $(BUILD)/races/liblurch.a

test-platforms: all
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/aarch64 CC=aarch64-linux-gnu-gcc \
	    AR=aarch64-linux-gnu-ar $(BUILD)/aarch64/liblurch.a
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/musl CC=musl-gcc $(BUILD)/musl/liblurch.a
	$(call SHOW,RUN) $(DRIVER) tests.drivers.platforms

test-exports: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.compare_exports

test-manual: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.manual

conformance: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.conformance $(SUITES)

conformance-adoption: all
	$(call SHOW,RUN) $(DRIVER) tests.drivers.adoption $(SUITES)

conformance-beem: all
	$(if $(BEEM),,$(error name the folder that holds BEEM's models: make $@ BEEM=DIR))
	$(call SHOW,RUN) $(DRIVER) tests.drivers.beem $(SUITES) $(BEEM) $(ONLY)

conformance-qt: all $(BUILD)/tests/qt_replay
	$(call SHOW,RUN) $(DRIVER) tests.drivers.qt

conformance-tests: all $(BUILD)/tests/qt_driver
	$(call SHOW,RUN) $(DRIVER) tests.drivers.qt_suites $(SUITES) $(BUILD)/tests/qt_driver $(ONLY)

# The driver is the same for every chart, but for the paths that it uses when it is given none.
$(BUILD)/tests/qt_driver: templates/tests_qt.m4 | all
	LURCH_CACHE=$(abspath $(BUILD))/tests/cache $(BUILD)/lurch tests examples/drawbridge.scxml \
	    -o $@.files --driver qt
	$(call SHOW,CXX) $(CXX) -std=c++17 -Wall -Wextra -fPIC $@.files/driver.cpp -o $@ \
	    $$(pkg-config --cflags --libs Qt6Core) -lQt6Scxml

$(BUILD)/tests/qt_replay: $(SUITES)/oracle/qt_replay.cpp
	@mkdir -p $(@D)
	$(call SHOW,CXX) $(CXX) -std=c++17 -fPIC $< -o $@ \
	    $$(pkg-config --cflags --libs Qt6Core) -lQt6Scxml

$(UNIT): $(UNIT_OBJECTS) $(UNIT_SUBJECTS)
	$(call SHOW,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ $(UNIT_LIBRARIES) -o $@

$(BUILD)/tests/unit/%.o: tests/unit/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call SHOW,CC) $(CC) $(GENERATOR_FLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

-include $(UNIT_OBJECTS:.o=.d)
