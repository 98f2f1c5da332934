#include "self_test.h"

#include "curve.h"
#include "known_answers.h"
#include "octacurve.h"
#include "platform.h"

/* The rate of platform_ticks. */
#ifndef TICKS_PER_MICROSECOND
#define TICKS_PER_MICROSECOND 1U
#endif

#define TITLE_COLUMNS 24U
#define FIGURE_COLUMNS 13U
#define NEW_LINE "\r\n"

enum step { PUBLIC_KEY, SHARED_SECRET, KEY_GENERATION, SIGNING, VERIFICATION, FORGERY };

static const struct {
    const char *title;
    octa_status status;
    const char *output;
} EXPECTED[] = {
    [PUBLIC_KEY] = {EXCHANGE_NAME " public key", OCTA_OK, ALICE_PUBLIC},
    [SHARED_SECRET] = {EXCHANGE_NAME " shared secret", OCTA_OK, SHARED},
#ifdef CURVE_SIGNS
    [KEY_GENERATION] = {SIGNATURE_NAME " key generation", OCTA_OK, SIGNER},
    [SIGNING] = {SIGNATURE_NAME " signing", OCTA_OK, SIGNATURE},
    [VERIFICATION] = {SIGNATURE_NAME " verification", OCTA_OK, ""},
    [FORGERY] = {SIGNATURE_NAME " forgery check", OCTA_BAD_SIGNATURE, ""},
#endif
};

#ifdef COMMANDS_VERIFY
#define FIRST_STEP VERIFICATION
#else
#define FIRST_STEP PUBLIC_KEY
#endif
#ifdef COMMANDS_EXCHANGE
#define STEPS KEY_GENERATION
#else
#define STEPS (sizeof EXPECTED / sizeof EXPECTED[0])
#endif

struct operands {
    uint8_t secret[CURVE_KEY_ROOM];
    uint8_t peer[CURVE_KEY_ROOM];
    curve_exchange_key exchange_key;
#ifdef CURVE_SIGNS
    uint8_t seed[CURVE_KEY_ROOM];
    uint8_t signer[CURVE_KEY_ROOM];
    uint8_t signature[2 * CURVE_KEY_ROOM];
    curve_signing_key signing_key;
#endif
};

static unsigned hex_digit(char digit)
{
    return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

static uint8_t hex_byte(const char *hex)
{
    return (uint8_t)(hex_digit(hex[0]) << 4U | hex_digit(hex[1]));
}

static void from_hex(uint8_t *bytes, const char *hex)
{
    for (; *hex != '\0'; hex += 2) {
        *bytes++ = hex_byte(hex);
    }
}

static bool equals_hex(const uint8_t *bytes, const char *hex)
{
    while (*hex != '\0' && *bytes++ == hex_byte(hex)) {
        hex += 2;
    }
    return *hex == '\0';
}

/* Returns how many characters it printed. */
static size_t print(const char *text)
{
    size_t length = 0;
    for (; text[length] != '\0'; length++) {
        platform_write(&text[length], 1);
    }
    return length;
}

static void pad(size_t printed, size_t columns)
{
    for (; printed < columns; printed++) {
        print(" ");
    }
}

/* Prints `tenths` / 10 with one decimal, and `unit`, at the right of a column. */
static void print_figure(uint32_t tenths, char unit)
{
    char text[FIGURE_COLUMNS];
    size_t start = sizeof text;
    text[--start] = unit;
    text[--start] = (char)('0' + (tenths % 10));
    text[--start] = '.';
    do {
        tenths /= 10;
        text[--start] = (char)('0' + (tenths % 10));
    } while (tenths >= 10);
    pad(0, start);
    platform_write(&text[start], sizeof text - start);
}

/* Each step uses the keys that the steps before it loaded. */
static octa_status call(octa_device *device, enum step step, struct operands *in, uint8_t *output)
{
    octa_status status = OCTA_OK;
    switch (step) {
    case PUBLIC_KEY:
        status = curve_load_exchange_key(device, &in->exchange_key, in->secret);
        return status ? status : curve_exchange_public_key(device, output, &in->exchange_key);
#ifdef CURVE_SIGNS
    case KEY_GENERATION:
        status = curve_load_signing_key(device, &in->signing_key, in->seed);
        return status ? status : curve_signing_public_key(device, output, &in->signing_key);
    case SIGNING:
        return curve_sign(device, output, &in->signing_key, MESSAGE, sizeof MESSAGE, NULL);
    case VERIFICATION:
        return curve_verify(device, in->signature, in->signer, MESSAGE, sizeof MESSAGE, NULL);
    case FORGERY: /* the same signature, on the empty message */
        return curve_verify(device, in->signature, in->signer, NULL, 0, NULL);
#endif
    default:
        return curve_exchange(device, output, &in->exchange_key, in->peer);
    }
}

/* Times every step, or reports the first that goes wrong and returns false. */
static bool passes(octa_device *device, const char *path, uint32_t *ticks)
{
    struct operands in;
    from_hex(in.secret, ALICE_SECRET);
    from_hex(in.peer, BOB_PUBLIC);
#ifdef CURVE_SIGNS
    from_hex(in.seed, SEED);
    from_hex(in.signer, SIGNER);
    from_hex(in.signature, SIGNATURE);
#endif

    print(path);
    for (enum step step = FIRST_STEP; step < STEPS; step++) {
        uint8_t output[2 * CURVE_KEY_ROOM] = {0};
        const uint32_t start = platform_ticks();
        const octa_status status = call(device, step, &in, output);
        ticks[step] = platform_ticks() - start;

        if (status != EXPECTED[step].status || !equals_hex(output, EXPECTED[step].output)) {
            print(" FAILED in ");
            print(EXPECTED[step].title);
            print(": ");
            print(status == OCTA_OK ? "wrong answer" : octa_status_text(status));
            print(NEW_LINE);
            return false;
        }
    }
    print(" passed" NEW_LINE);
    return true;
}

/* Ten times `dividend` / `divisor`, for divisors below 2^32 / 10. */
static uint32_t tenths_of(uint32_t dividend, uint32_t divisor)
{
    return divisor == 0 ? 0 : (dividend / divisor * 10) + (dividend % divisor * 10 / divisor);
}

bool self_test_passes(octa_device *accelerator)
{
    uint32_t accelerated[STEPS];
    print(NEW_LINE "Octacurve self-test" NEW_LINE);
    if (!passes(accelerator, "Accelerator:", accelerated)) {
        return false;
    }
#ifdef WITHOUT_SOFTWARE
    print(NEW_LINE "Microseconds a call      Accelerator" NEW_LINE);
#else
    uint32_t unaided[STEPS];
    octa_device software;
    (void)octa_init_software(&software, NULL); /* the first step gives its error */
    if (!passes(&software, "Software:", unaided)) {
        return false;
    }
    print(NEW_LINE "Microseconds a call         Software  Accelerator      Speed-up" NEW_LINE);
#endif
    for (enum step step = FIRST_STEP; step < STEPS && step != FORGERY; step++) {
        pad(print(EXPECTED[step].title), TITLE_COLUMNS);
#ifdef WITHOUT_SOFTWARE
        print_figure(tenths_of(accelerated[step], TICKS_PER_MICROSECOND), ' ');
#else
        print_figure(tenths_of(unaided[step], TICKS_PER_MICROSECOND), ' ');
        print_figure(tenths_of(accelerated[step], TICKS_PER_MICROSECOND), ' ');
        print_figure(tenths_of(unaided[step], accelerated[step]), 'x');
#endif
        print(NEW_LINE);
    }
    return true;
}
