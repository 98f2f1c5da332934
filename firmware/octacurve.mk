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
