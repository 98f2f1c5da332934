include octacurve/driver/octacurve.mk

CFLAGS ?= -std=c99 -O2 -Wall -Wextra

exchange: main.c device.c $(OCTACURVE_SODIUM_SOURCES) $(OCTACURVE_SOURCES) \
          $(OCTACURVE_SOFTWARE_SOURCES)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(OCTACURVE_INCLUDES) $(OCTACURVE_SODIUM_INCLUDES) $^ $(LDFLAGS) -o $@
