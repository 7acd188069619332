# The benchmarks. docs/benchmarks.md describes them and these variables.
QUICK_SECTIONS = throughput engines startup wild exhaust host calibration headline

bench: SECTIONS = $(QUICK_SECTIONS)
bench-full: SECTIONS = $(QUICK_SECTIONS) scaling peers mutants
bench-mutants: SECTIONS = mutants
bench-chart: SECTIONS = chart
bench-beem: SECTIONS = beem beem_spin beem_nusmv

SEEDS = 3
CAP = 3
BUILD_CAP = 60
MEMORY = 4096
SAMPLE = 0.5
REPEATS = 3
MUTANTS = 200
bench-full bench-chart: SEEDS = 5
bench-full bench-chart: CAP = 60
bench-full bench-chart: BUILD_CAP = 300
bench-beem: BUILD_CAP = 120
bench-full: SAMPLE = 2
bench-full: REPEATS = 5

# The command that the results name: it leaves out what only says where things are.
BENCH_SIZES = SECTIONS MODELS SEEDS CAP BUILD_CAP MEMORY SAMPLE REPEATS MUTANTS CLOCK
bench_setting = $(if $(filter command,$(origin $1)),$1=$(if $(word 2,$($1)),'$($1)',$($1)))
BENCH_COMMAND = $(strip make $@ $(foreach name,$(BENCH_SIZES),$(call bench_setting,$(name))))

.PHONY: bench bench-full bench-mutants bench-chart bench-beem bench-exchange bench-publish

bench bench-full bench-mutants bench-chart bench-beem: all
	$(if $(filter bench-beem,$@),$(if $(BEEM),,$(error name the folder of models: make $@ BEEM=DIR)))
	$(if $(filter bench-chart,$@),$(if $(CHART),,$(error name a chart: make $@ CHART=FILE)))
	@$(PYTHON) -B -m tests.bench.main $(SECTIONS) --command "$(BENCH_COMMAND)" \
	    --lurch $(BUILD)/lurch --output $(BUILD)/bench --suites $(SUITES) \
	    --seeds $(SEEDS) --cap $(CAP) --build-cap $(BUILD_CAP) --memory $(MEMORY) \
	    --seconds $(SAMPLE) --repeats $(REPEATS) --mutants $(MUTANTS) $(BEEM:%=--beem %) \
	    --only $(MODELS) --chart $(CHART) --earlier $(EARLIER) \
	    $(if $(filter cpu,$(CLOCK)),--cpu-clock)

EXCHANGE_RUN = mpirun --allow-run-as-root --oversubscribe -np 2 --mca pml ob1 \
    --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo

bench-exchange: $(BUILD)/liblurch.a
	mpicc $(RUNTIME_FLAGS) $(WARNINGS) $(CFLAGS) tests/bench/exchange_rate.c runtime/mpi/exchange.c \
	    $< $(RUNTIME_LIBS) -o $(BUILD)/exchange_rate
	$(EXCHANGE_RUN) --mca btl self,vader $(BUILD)/exchange_rate
	$(EXCHANGE_RUN) --mca btl self,tcp $(BUILD)/exchange_rate

bench-publish:
	@$(PYTHON) -B -m tests.bench.publish $(BUILD)/bench
