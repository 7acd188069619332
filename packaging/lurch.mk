# Checks state charts from GNU Make:
#
#     include $(shell pkg-config --variable=makefile lurch)
#     LURCH_CHARTS = door.scxml client.scxml+server.scxml
#     test: lurch-check
#
# LURCH_CHARTS    one checker for each word; charts that are joined by + form one system
# LURCH_SOURCES   .c and .h files to compile into each checker, with LURCH_SOURCE_FLAGS
# LURCH_SETTINGS  flags for `lurch build`, such as --closed
# LURCH_OPTIONS   search options, such as --require complete
# LURCH_BASELINE  a JSON report of lurch-each, whose findings are accepted
# LURCH_REPORTS   any of json, junit, sarif and html, written beside each checker
# LURCH_BUILD     the folder for all of that; it must be set before this file is included
# LURCH_CC        the build machine's C compiler; by default CC_FOR_BUILD, or cc, and never CC
#
# LURCH_SOURCES_door.scxml, LURCH_SETTINGS_door.scxml and LURCH_OPTIONS_door.scxml add to those
# for that word alone.
#
# lurch-each checks the same charts by one `lurch check --each`, with a line for each and a summary.

ifndef lurch_home
lurch_home := $(dir $(lastword $(MAKEFILE_LIST)))
lurch_default_goal := $(.DEFAULT_GOAL)

LURCH ?= $(abspath $(lurch_home)../../bin/lurch)
LURCH_BUILD ?= lurch-build
LURCH_CC ?= $(CC_FOR_BUILD)

lurch_quote = '$(subst ','\'',$1)'
lurch_name = $(subst /,@,$(patsubst %.scxml,%,$(subst .scxml+,+,$1)))
lurch_names = $(foreach entry,$(LURCH_CHARTS),$(call lurch_name,$(entry)))
lurch_same = $(and $(findstring $1,$2),$(findstring $2,$1))
lurch_entry = $(firstword \
    $(foreach entry,$(LURCH_CHARTS),$(if $(call lurch_same,$1,$(call lurch_name,$(entry))),$(entry))))
lurch_charts = $(subst .scxml+,.scxml ,$(call lurch_entry,$1))
lurch_sources = $(LURCH_SOURCES) $(LURCH_SOURCES_$(call lurch_entry,$1))
lurch_inputs = $(call lurch_charts,$1) $(call lurch_sources,$1)
lurch_files = $(patsubst %,$(LURCH_BUILD)/%.$1,$(lurch_names))

# The whole command is recorded, so that a change of flags is a change of settings. So is a settings
# file that is moved into place, whatever its time.
lurch_command = CC= LURCH_CC=$(call lurch_quote,$(LURCH_CC)) $(LURCH) build \
    $(LURCH_SETTINGS) $(LURCH_SETTINGS_$(call lurch_entry,$*)) \
    $(if $(LURCH_SOURCE_FLAGS),--cflags $(call lurch_quote,$(LURCH_SOURCE_FLAGS))) \
    -o $(call lurch_quote,$(LURCH_BUILD)/$*.checker) \
    --depfile $(call lurch_quote,$(LURCH_BUILD)/$*.mk) \
    -- $(foreach input,$(call lurch_inputs,$*),$(call lurch_quote,$(input)))
lurch_record = $(call lurch_quote,$(lurch_command) $(LURCH_CFLAGS) \
    $(wildcard $(basename $(firstword $(call lurch_charts,$*))).lurch))
lurch_options = $(if $(LURCH_BASELINE),--baseline $(call lurch_quote,$(LURCH_BASELINE))) $(LURCH_OPTIONS)

lurch_together = $(LURCH_BUILD)/all-charts
lurch_own_variables = $(strip $(foreach entry,$(LURCH_CHARTS),$(foreach kind,SOURCES SETTINGS OPTIONS,\
    $(if $(LURCH_$(kind)_$(entry)),LURCH_$(kind)_$(entry)))))

.PHONY: lurch-each lurch-check lurch-checkers lurch-clean lurch-always
.PRECIOUS: $(LURCH_BUILD)/%.checker $(LURCH_BUILD)/%.command
-include $(patsubst %.checker,%.mk,$(wildcard $(LURCH_BUILD)/*.checker))

# Prerequisites are worked out late, so that LURCH_CHARTS may be set after this file is included.
.SECONDEXPANSION:

lurch-check: lurch-checkers $$(call lurch_files,run)
	$(if $(strip $(LURCH_CHARTS)),,$(error LURCH_CHARTS names no chart))

lurch-each: $$(subst .scxml+,.scxml ,$$(LURCH_CHARTS)) $$(LURCH_SOURCES)
	$(if $(lurch_own_variables),$(error lurch-each treats all charts alike, so it cannot honour \
	    $(lurch_own_variables); use lurch-check))
	@mkdir -p $(call lurch_quote,$(LURCH_BUILD))
	@CC= LURCH_CC=$(call lurch_quote,$(LURCH_CC)) $(lurch_home)check-each $(LURCH) \
	    $(call lurch_quote,$(lurch_together)) '$(LURCH_REPORTS)' $(LURCH_SETTINGS) $(lurch_options) \
	    $(if $(LURCH_SOURCE_FLAGS),--cflags $(call lurch_quote,$(LURCH_SOURCE_FLAGS))) \
	    -- $(foreach input,$(LURCH_CHARTS) $(LURCH_SOURCES),$(call lurch_quote,$(input)))

lurch-checkers: $$(subst .scxml+,.scxml ,$$(LURCH_CHARTS)) \
    $$(foreach name,$$(lurch_names),$$(call lurch_sources,$$(name))) $$(call lurch_files,checker)

lurch-clean:
	rm -f $(foreach ending,checker command mk json xml sarif html,\
	    $(foreach file,$(call lurch_files,$(ending)) $(lurch_together).$(ending),$(call lurch_quote,$(file))))

$(LURCH_BUILD)/%.run: $(LURCH_BUILD)/%.checker lurch-always
	@$(lurch_home)run-checker $(LURCH) $(call lurch_quote,$(LURCH_BUILD)/$*) '$(LURCH_REPORTS)' \
	    $(lurch_options) $(LURCH_OPTIONS_$(call lurch_entry,$*))

$(LURCH_BUILD)/%.checker: $(LURCH_BUILD)/%.command $$(call lurch_inputs,$$*) $$(wildcard $$(LURCH))
	@printf 'lurch build %s\n' $(call lurch_quote,$(call lurch_charts,$*))
	@$(lurch_command)

$(LURCH_BUILD)/%.command: lurch-always
	@mkdir -p $(call lurch_quote,$(LURCH_BUILD))
	@printf '%s\n' $(lurch_record) | cmp -s - $(call lurch_quote,$@) || \
	    printf '%s\n' $(lurch_record) >$(call lurch_quote,$@)

.DEFAULT_GOAL := $(lurch_default_goal)
endif
