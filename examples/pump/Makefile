# `make test` proves the chart together with the C that it calls. It then generates tests from both,
# and runs them on the firmware's implementation, pump.c.
include $(shell pkg-config --variable=makefile lurch)

LURCH_CHARTS = pump.scxml
LURCH_SOURCES = dose.c stand_ins.c
LURCH_OPTIONS = --require exact

TESTS = $(LURCH_BUILD)/tests

.PHONY: test clean
test: lurch-check $(TESTS)/run
	$(TESTS)/run

$(TESTS)/driver.c: pump.scxml pump.lurch $(LURCH_SOURCES) dose.h board.h | lurch-check
	$(LURCH) tests pump.scxml $(LURCH_SOURCES) -o $(TESTS) --driver c
	touch $@

$(TESTS)/run: $(TESTS)/driver.c pump.c pump.h hooks.c
	$(CC) $(CFLAGS) -I$(TESTS) $(TESTS)/driver.c $(TESTS)/stubs.c pump.c hooks.c -o $@

clean: lurch-clean
	rm -rf $(TESTS)
