# The tests. docs/testing.md describes them.
PYTHON ?= python3
SUITES ?= ../shared
# The unit suites that `make unit` runs; all of them by default.
ONLY ?=
# A regular expression for the names of cases that `make test` leaves out.
WITHOUT ?=

UNIT = $(BUILD)/tests/unit/unit
UNIT_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))
UNIT_SUBJECTS = $(filter-out $(MAIN_OBJECT),$(GENERATOR_OBJECTS)) $(BUILD)/liblurch.a
UNIT_LIBRARIES = $(shell pkg-config --libs $(PACKAGES) cunit) -lm -pthread
DRIVER = LURCH=$(abspath $(BUILD))/lurch LURCH_CACHE=$(abspath $(BUILD))/tests/cache \
    LURCH_TEST_FILES=$(abspath $(BUILD))/tests/files $(PYTHON) -B -m

.PHONY: unit test test-limits test-ranks test-races test-slow test-exports test-manual conformance conformance-qt

unit: $(UNIT)
	$(UNIT) $(ONLY)

test: all $(UNIT)
	$(DRIVER) tests.drivers.everything $(UNIT) $(if $(WITHOUT),'$(WITHOUT)')

test-slow: all
	$(DRIVER) tests.drivers.slow

test-limits: all
	$(DRIVER) tests.drivers.limits

test-ranks: all
	$(DRIVER) tests.drivers.ranks

test-races: all
	$(MAKE) BUILD=$(BUILD)/races CFLAGS='-O1 -g -fsanitize=thread' $(BUILD)/races/liblurch.a
	$(DRIVER) tests.drivers.races $(BUILD)/races/liblurch.a

test-exports: all
	$(DRIVER) tests.drivers.compare_exports

test-manual: all
	$(DRIVER) tests.drivers.manual

conformance: all
	$(DRIVER) tests.drivers.conformance $(SUITES)

conformance-qt: all $(BUILD)/tests/qt_replay
	$(DRIVER) tests.drivers.qt

$(BUILD)/tests/qt_replay: $(SUITES)/oracle/qt_replay.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -fPIC $< -o $@ $$(pkg-config --cflags --libs Qt6Core) -lQt6Scxml

$(UNIT): $(UNIT_OBJECTS) $(UNIT_SUBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(UNIT_LIBRARIES) -o $@

$(BUILD)/tests/unit/%.o: tests/unit/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(GENERATOR_FLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP -c $< -o $@

-include $(UNIT_OBJECTS:.o=.d)
