/* An exchange through a transport that copies every word to its own stack, as one for SPI would. */
#include <stdio.h>
#include <string.h>

#include "octacurve.h"
#include "octacurve_registers.h"

#define SECRET 0x5E5E5E5EU
#define APART __attribute__((noinline))

static uint32_t status, command;

APART static uint32_t transfer(uint32_t word)
{
    volatile uint32_t frame[64];
    frame[word == SECRET ? 0 : 1] = word;
    return frame[word == SECRET ? 0 : 1];
}

static uint32_t read_word(void *context, uint32_t offset)
{
    (void)context;
    switch (offset) {
    case OCTA_REG_ID:
        return OCTA_IDENTITY;
    case OCTA_REG_VERSION:
        return OCTA_MAP_MAJOR << OCTA_VERSION_MAJOR_SHIFT | OCTA_MAP_MINOR;
    case OCTA_REG_CAPABILITIES:
        return OCTA_CAPABILITIES_CURVE_CURVE25519 | OCTA_CAPABILITIES_HASH_MASK |
               1U << OCTA_CAPABILITIES_KEY_SLOTS_SHIFT;
    case OCTA_REG_STATUS:
        return status;
    case OCTA_REG_KEY_STATUS:
        return 0;
    default:
        return command == OCTA_COMMAND_CODE_EXCHANGE_CONFIRM ? OCTA_VERDICT_VALID
                                                             : transfer(SECRET);
    }
}

static void write_word(void *context, uint32_t offset, uint32_t value)
{
    (void)context;
    transfer(value);
    command = offset == OCTA_REG_COMMAND ? value : command;
    if (offset == OCTA_REG_ABORT) {
        status = OCTA_STATUS_DONE_MASK | OCTA_STATUS_OUTCOME_ABORTED << OCTA_STATUS_OUTCOME_SHIFT;
    } else if (offset == OCTA_REG_COMMAND && value == OCTA_COMMAND_CODE_LOAD_EXCHANGE_KEY) {
        status = OCTA_STATUS_DONE_MASK | OCTA_STATUS_OUTCOME_BAD_SLOT << OCTA_STATUS_OUTCOME_SHIFT;
    } else if (offset == OCTA_REG_COMMAND) {
        status = OCTA_STATUS_DONE_MASK;
    }
}

static bool draw(void *count, uint8_t *bytes, size_t size)
{
    transfer(SECRET);
    memset(bytes, SECRET & 0xFF, size);
    bytes[0] = ++*(uint8_t *)count;
    return true;
}

/* Also clears what it finds. */
APART static int is_secret_on_the_stack(void)
{
    volatile uint32_t stack[1024];
    int found = 0;
    __asm__ volatile("" : : "r"(stack) : "memory");
    for (size_t i = 0; i < sizeof stack / sizeof *stack; i++) {
        found |= stack[i] == SECRET;
        stack[i] = 0;
    }
    return found;
}

/* With the argument "protected", the device is protected. With "slot", a store follows, which the
 * core refuses. */
int main(int count, char **arguments)
{
    uint8_t draws = 0;
    const octa_config config = {.read_word = read_word, .write_word = write_word};
    const uint8_t peer[OCTA_X25519_SIZE] = {9};
    uint8_t bytes[OCTA_X25519_SIZE];
    octa_device device;
    octa_x25519_key key;
    octa_job job;
    memset(bytes, SECRET & 0xFF, sizeof bytes);
    octa_init_accelerator(&device, &config);
    if (count > 1 && strcmp(arguments[1], "protected") == 0) {
        octa_protect(&device, draw, &draws);
    }
    octa_x25519_load_key(&device, &key, bytes);

    status = transfer(SECRET) ? status : 0;
    const int alone = is_secret_on_the_stack();
    octa_x25519_start(&device, &job, bytes, &key, peer);
    const int started = is_secret_on_the_stack();
    const octa_status result = octa_finish(&job);
    if (count > 1 && strcmp(arguments[1], "slot") == 0 &&
        octa_x25519_store_key(&device, &key, 0, bytes) != OCTA_BAD_SLOT) {
        return 1;
    }
    const int finished = is_secret_on_the_stack();
    printf("transport alone %d, after start %d, after finish %d\n", alone, started, finished);
    return result != OCTA_OK;
}
