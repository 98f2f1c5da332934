# On the board, run `make`. Elsewhere, `make CC=arm-linux-gnueabihf-gcc`.

CFLAGS ?= -O2 -Wall -Wextra
SOURCES := {{ SOURCES }}

compare: $(SOURCES) $(wildcard */*.h src/*/*.h)
	$(CC) $(CFLAGS) -Iinclude -Iapps {{ CORE }} -DTICKS_PER_MICROSECOND=1000U $(SOURCES) $(LDFLAGS) -o $@
