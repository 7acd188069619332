# make fuzz                    runs each libFuzzer target briefly, from a fixed seed
# make fuzz FUZZ_SECONDS=600   runs each for that long instead
# make fuzz-script             runs one. A failing input is left in build/fuzz/NAME/.
FUZZ_CC ?= clang
FUZZ_SEED ?= 1
FUZZ_SECONDS ?=

FUZZ = $(BUILD)/fuzz
FUZZ_NAMES = $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_TARGETS = $(addprefix fuzz-,$(FUZZ_NAMES))
FUZZ_FLAGS = -O0 -g -DARENA_CHUNK_SIZE=0 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
FUZZ_BUDGET = $(if $(FUZZ_SECONDS),-max_total_time=$(FUZZ_SECONDS),-runs=$(or $(FUZZ_RUNS_$*),5000))
FUZZ_RUNS_model = 1500
FUZZ_STAGES = base script read analyse model data lower
FUZZ_SUBJECTS = $(patsubst %.c,$(FUZZ)/%.o,tests/fuzz/fuzz.c \
    $(filter $(foreach stage,$(FUZZ_STAGES),generator/$(stage)/%),$(GENERATOR_SOURCES)))
FUZZ_MAINS = $(FUZZ_NAMES:%=$(FUZZ)/tests/fuzz/%_fuzz.o)
FUZZ_SEEDS_chart = tests/charts
FUZZ_SEEDS_model = tests/charts tests/fuzz/seeds/chart

.PHONY: fuzz $(FUZZ_TARGETS)

fuzz: $(FUZZ_TARGETS)

$(FUZZ_TARGETS): fuzz-%: $(FUZZ)/%_fuzz
	@mkdir -p $(FUZZ)/$*/corpus
	cd $(FUZZ)/$* && ASAN_OPTIONS=malloc_context_size=4 ../$*_fuzz -seed=$(FUZZ_SEED) \
	    $(FUZZ_BUDGET) -max_len=4096 -timeout=60 -verbosity=0 -print_funcs=0 \
	    corpus $(abspath $(wildcard tests/fuzz/seeds/$*) $(FUZZ_SEEDS_$*))

$(FUZZ_NAMES:%=$(FUZZ)/%_fuzz): $(FUZZ)/%: $(FUZZ)/tests/fuzz/%.o $(FUZZ_SUBJECTS)
	$(call SHOW,LINK) $(FUZZ_CC) $(FUZZ_FLAGS) $^ $(GENERATOR_LIBS) -o $@

$(FUZZ_SUBJECTS) $(FUZZ_MAINS): $(FUZZ)/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(call SHOW,CC) $(FUZZ_CC) $(GENERATOR_FLAGS) $(WARNINGS) $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

-include $(FUZZ_SUBJECTS:.o=.d) $(FUZZ_MAINS:.o=.d)
