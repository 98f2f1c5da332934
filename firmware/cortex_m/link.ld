/* Where Cortex-M chips keep their memory. Many have their flash at 0x08000000 instead.
 * For other sizes, define these three with --defsym before this script. */
FLASH_SIZE = DEFINED(FLASH_SIZE) ? FLASH_SIZE : 256K;
RAM_SIZE = DEFINED(RAM_SIZE) ? RAM_SIZE : 128K;
STACK_SIZE = DEFINED(STACK_SIZE) ? STACK_SIZE : 16K;

MEMORY {
    flash (rx) : ORIGIN = 0x00000000, LENGTH = FLASH_SIZE
    sram (rw) : ORIGIN = 0x20000000, LENGTH = RAM_SIZE
}
ENTRY(reset_handler)

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text .text.*) } > flash
    .rodata : { *(.rodata .rodata.*) } > flash

    /* The stack comes first, so that an overflow leaves the RAM and cannot reach static data. */
    .stack (NOLOAD) : { . += STACK_SIZE; stack_top = .; } > sram

    .data : ALIGN(4) {
        data_start = .;
        *(.data .data.*)
        data_end = .;
    } > sram AT > flash
    data_image = LOADADDR(.data);

    .bss (NOLOAD) : ALIGN(4) {
        bss_start = .;
        *(.bss .bss.*)
        bss_end = .;
    } > sram

    /DISCARD/ : { *(.ARM.exidx .ARM.exidx.*) }
}
