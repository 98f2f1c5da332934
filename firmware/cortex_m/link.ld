/* Where Cortex-M chips keep their memory. Many have their flash at 0x08000000 instead.
 * For other sizes, give the linker flash_size, ram_size or stack_size with --defsym. */
MEMORY {
    flash (rx) : ORIGIN = 0x00000000, LENGTH = DEFINED(flash_size) ? flash_size : 256K
    sram (rw) : ORIGIN = 0x20000000, LENGTH = DEFINED(ram_size) ? ram_size : 128K
}
ENTRY(reset_handler)

STACK_SIZE = DEFINED(stack_size) ? stack_size : 16K;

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
