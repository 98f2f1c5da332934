# Include this in a Makefile, add OCTACURVE_INCLUDES to the compiler's flags, and compile
# OCTACURVE_SOURCES. octa_init_software and octa_init_with_fallback also need
# OCTACURVE_SOFTWARE_SOURCES. The calls for Curve448 and SHAKE256 need OCTACURVE_448_SOURCES, and
# those for the mote curves OCTACURVE_MOTE_SOURCES. Both bring their software with them, unless
# OCTA_NO_SOFTWARE_448 or OCTA_NO_SOFTWARE_MOTE is defined.

OCTACURVE_DIR := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))

OCTACURVE_INCLUDES := -I$(OCTACURVE_DIR)/include
OCTACURVE_SOURCES := $(sort $(wildcard $(OCTACURVE_DIR)/src/*.c))
OCTACURVE_SOFTWARE_SOURCES := $(sort $(wildcard $(OCTACURVE_DIR)/src/software/*.c))
OCTACURVE_448_SOURCES := $(sort $(wildcard $(OCTACURVE_DIR)/src/curve448/*.c))
OCTACURVE_MOTE_SOURCES := $(sort $(wildcard $(OCTACURVE_DIR)/src/mote/*.c))

# For an adaptor, such as SODIUM, also take OCTACURVE_SODIUM_SOURCES and OCTACURVE_SODIUM_INCLUDES.
octacurve_sources = $(sort $(wildcard $(OCTACURVE_DIR)/adaptors/octacurve_$1.c \
	$(OCTACURVE_DIR)/adaptors/$1/*.c))
octacurve_includes = $(addprefix -I,$(wildcard $(OCTACURVE_DIR)/adaptors/$1) $(OCTACURVE_DIR)/adaptors)

OCTACURVE_SODIUM_SOURCES := $(call octacurve_sources,sodium)
OCTACURVE_SODIUM_INCLUDES := $(call octacurve_includes,sodium)
OCTACURVE_WOLFSSL_SOURCES := $(call octacurve_sources,wolfssl)
OCTACURVE_WOLFSSL_INCLUDES := $(call octacurve_includes,wolfssl)
OCTACURVE_PSA_SOURCES := $(call octacurve_sources,psa)
OCTACURVE_PSA_INCLUDES := $(call octacurve_includes,psa)
OCTACURVE_MCUBOOT_SOURCES := $(call octacurve_sources,mcuboot)
OCTACURVE_MCUBOOT_INCLUDES := $(call octacurve_includes,mcuboot)
OCTACURVE_WIREGUARD_SOURCES := $(call octacurve_sources,wireguard)
OCTACURVE_WIREGUARD_INCLUDES := $(call octacurve_includes,wireguard)
OCTACURVE_SIMULATOR_SOURCES := $(call octacurve_sources,simulator)
OCTACURVE_SIMULATOR_INCLUDES := $(call octacurve_includes,simulator)
