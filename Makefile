BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra
PACKAGES = libxml-2.0 jansson
GENERATOR_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -Igenerator -Iruntime \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))

GENERATOR_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard generator/*/*.c))

all: $(GENERATOR_OBJECTS)

$(BUILD)/generator/%.o: generator/%.c
	@mkdir -p $(@D)
	$(CC) $(GENERATOR_FLAGS) $(WARNINGS) $(CFLAGS) -MMD -c $< -o $@

-include $(GENERATOR_OBJECTS:.o=.d)
