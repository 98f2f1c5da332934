BUILD_DIR ?= ../build
PROGRAM ?= main

include $(BUILD_DIR)/software/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak

OBJECTS = crt0.o $(PROGRAM).o

# This line links the driver.
include $(BUILD_DIR)/software/octacurve/litex.mk

firmware.bin: firmware.elf
	$(OBJCOPY) -O binary $< $@

# LiteX's demo has a linker script for a program in main RAM.
firmware.elf: $(OBJECTS)
	$(CC) $(LDFLAGS) -T $(SOC_DIRECTORY)/software/demo/linker.ld -o $@ $(OBJECTS) \
		$(PACKAGES:%=-L$(BUILD_DIR)/software/%) \
		-Wl,--gc-sections -Wl,--whole-archive $(LIBS:lib%=-l%)

%.o: %.c
	$(compile)

%.o: $(CPU_DIRECTORY)/%.S
	$(assemble)

-include $(OBJECTS:.o=.d)

.PHONY: clean
clean:
	$(RM) $(OBJECTS) $(OBJECTS:.o=.d) firmware.elf firmware.bin
