#include "rig.h"

#include "octacurve_registers.h"
#include "octacurve_simulator.h"

unsigned multiplications, hashes;
uint8_t pattern[4000];

static octa_config simulator;
static octa_device device;
static enum { SOUND = -1, DEAD, BUSY, HUNG, FAULTY } health = SOUND;
static bool is_stuck;

static uint32_t read_word(void *context, uint32_t offset)
{
    if (is_stuck && offset == OCTA_REG_STATUS) {
        return OCTA_STATUS_BUSY_MASK;
    }
    return health == DEAD ? 0 : simulator.read_word(context, offset);
}

static void write_word(void *context, uint32_t offset, uint32_t value)
{
    const bool is_command = offset == OCTA_REG_COMMAND;
    is_stuck = health == HUNG && (is_command || is_stuck) && offset != OCTA_REG_ABORT;
    hashes += is_command && value == OCTA_COMMAND_CODE_HASH_RESUME;
    hashes += is_command && value == OCTA_COMMAND_CODE_HASH;
    if (health != FAULTY || !is_command) {
        simulator.write_word(context, offset, value);
    }
}

/* The driver waits for nothing else, and this lets the command run to its end. */
static void wait(void *context)
{
    multiplications++;
    simulator.wait(context);
}

octa_device *octa_adaptor_device(void)
{
    return &device;
}

int afflict(const char *ailment)
{
    static octa_job job;
    static uint8_t product[32];
    health = strchr("dbhf", ailment[0]) - "dbhf";
    if (health == BUSY) {
        CHECK(octa_ed25519_multiply_start(&device, &job, product, pattern, pattern) == OCTA_OK);
    }
    return health;
}

int main(int count, char **arguments)
{
    for (size_t i = 0; i < sizeof pattern; i++) {
        pattern[i] = (uint8_t)(i * i + i / 7);
    }
    octa_simulator_config(&simulator);
    const octa_config config = {
        .read_word = read_word, .write_word = write_word, .wait = wait, .max_polls = 2000};
    CHECK(count == 2 && octa_init_accelerator(&device, &config) == OCTA_OK);
    run_case(arguments[1]);
    return 0;
}
