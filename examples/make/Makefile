# `make test` proves the turnstile's settings, and writes reports in lurch-build/.
include $(shell pkg-config --variable=makefile lurch)

LURCH_CHARTS = turnstile.scxml
LURCH_OPTIONS = --require exact
LURCH_REPORTS = junit html

.PHONY: test clean
test: lurch-check
clean: lurch-clean
