/* Lets Python call the library in another process, where the sanitizers watch it.
 *
 * A line in, a line out; numbers are decimal and bytes are hex:
 *   new SIZE              = address of a heap block of exactly that size
 *   put ADDRESS SIZE HEX  = 0
 *   get ADDRESS SIZE      = HEX
 *   call NAME COUNT ARGS  = what the function returned
 *   residue NAME ...      = HEX of the stack that the same call left behind
 * A hook prints "NAME OFFSET VALUE", and the random source "random ADDRESS SIZE". Either then
 * serves lines until it reads "return VALUE".
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "octacurve.h"

#define MAX_ARGUMENTS 7

/* x86-64 passes pointers and integers alike, and a function ignores extra ones. */
typedef uintptr_t any_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                               uintptr_t);

static any_function *function;
static uintptr_t arguments[MAX_ARGUMENTS], returned;

static uintptr_t read_number(void)
{
    uintptr_t number = 0;
    if (scanf("%lu", &number) != 1) {
        abort();
    }
    return number;
}

static void read_call(void)
{
    char name[64];
    function = scanf("%63s", name) == 1 ? (any_function *)dlsym(RTLD_DEFAULT, name) : NULL;
    if (function == NULL) {
        abort();
    }
    for (size_t i = 0, count = read_number(); i < MAX_ARGUMENTS; i++) {
        arguments[i] = i < count ? read_number() : 0;
    }
}

__attribute__((no_sanitize("function"))) static void call(void)
{
    const uintptr_t *a = arguments;
    returned = function(a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
}

static void answer_bytes(const uint8_t *bytes, size_t size)
{
    printf("= ");
    for (size_t i = 0; i < size; i++) {
        printf("%02x", bytes[i]);
    }
    printf("\n");
}

static void answer_residue(void)
{
    static uint8_t stack[16384];
    static ucontext_t blank, callee, caller;
    if (blank.uc_link == NULL) { /* taken once, so that every call starts with the same registers */
        getcontext(&blank);
        blank.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        blank.uc_link = &caller;
    }
    memset(stack, 0, sizeof stack);
    callee = blank;
    makecontext(&callee, call, 0);
    swapcontext(&caller, &callee);
    answer_bytes(stack, sizeof stack);
}

uint32_t serve(void)
{
    char verb[16];
    while (fflush(stdout) == 0 && scanf("%15s", verb) == 1) {
        if (strcmp(verb, "new") == 0) {
            const size_t size = read_number();
            printf("= %lu\n", (uintptr_t)memset(malloc(size), 0xA5, size));
        } else if (strcmp(verb, "put") == 0) {
            uint8_t *bytes = (uint8_t *)read_number();
            for (size_t left = read_number(); left > 0 && scanf("%2hhx", bytes++) == 1; left--) {
            }
            printf("= 0\n");
        } else if (strcmp(verb, "get") == 0) {
            const uint8_t *bytes = (const uint8_t *)read_number();
            answer_bytes(bytes, read_number());
        } else if (strcmp(verb, "call") == 0) {
            read_call();
            call();
            printf("= %lu\n", returned);
        } else if (strcmp(verb, "residue") == 0) {
            read_call();
            answer_residue();
        } else {
            return (uint32_t)read_number();
        }
    }
    _Exit(0); /* the blocks are never freed */
}

static uint32_t hook(const char *name, const void *context, uint32_t offset, uint32_t value)
{
    if (context != &function) {
        abort();
    }
    printf("%s %u %u\n", name, offset, value);
    return serve();
}

static uint32_t read_word(void *context, uint32_t offset)
{
    return hook("read", context, offset, 0);
}

static void write_word(void *context, uint32_t offset, uint32_t value)
{
    hook("write", context, offset, value);
}

static void lock(void *context)
{
    hook("lock", context, 0, 0);
}

static bool try_lock(void *context)
{
    return hook("try_lock", context, 0, 0);
}

static void unlock(void *context)
{
    hook("unlock", context, 0, 0);
}

static void wait(void *context)
{
    hook("wait", context, 0, 0);
}

static bool draw_random(void *context, uint8_t *bytes, size_t size)
{
    printf("random %lu %zu\n", (uintptr_t)bytes, size);
    return serve() && context == &returned;
}

octa_status protect(octa_device *device)
{
    return octa_protect(device, draw_random, &returned);
}

#ifdef OCTA_LIBRARY_VERSION /* the release has no hedges and no readers */
octa_status hedge(octa_hedge *made)
{
    return octa_hedge_init(made, draw_random, &returned);
}

static bool read_message(void *context, size_t offset, uint8_t *bytes, size_t size)
{
    printf("message %lu %zu %zu\n", (uintptr_t)bytes, offset, size);
    return serve() && context == &returned;
}

octa_reader reader(void)
{
    return read_message;
}

void *reader_context(void)
{
    return &returned;
}
#endif

/* Bit i of `hooks` installs the i-th of read_word, write_word, lock, unlock, wait, try_lock. */
const octa_config *configure(uintptr_t base, uint32_t hooks, uint32_t max_polls, bool interrupt)
{
    static octa_config config;
    config = (octa_config){
        .base = base,
        .read_word = hooks & 1 ? read_word : NULL,
        .write_word = hooks & 2 ? write_word : NULL,
        .lock = hooks & 4 ? lock : NULL,
        .unlock = hooks & 8 ? unlock : NULL,
        .wait = hooks & 16 ? wait : NULL,
        .try_lock = hooks & 32 ? try_lock : NULL,
        .context = &function,
        .max_polls = max_polls,
        .interrupt = interrupt,
    };
    return &config;
}

#define EXPORT_SIZE(type)                                                                          \
    size_t size_of_##type(void)                                                                    \
    {                                                                                              \
        return sizeof(octa_##type);                                                                \
    }
EXPORT_SIZE(device)
EXPORT_SIZE(job)
EXPORT_SIZE(sha512_state)
#ifdef OCTA_LIBRARY_VERSION
EXPORT_SIZE(sha384_state)
EXPORT_SIZE(slot_state)
EXPORT_SIZE(hedge)
#endif
EXPORT_SIZE(x25519_key)
EXPORT_SIZE(ed25519_key)
EXPORT_SIZE(ed25519_verifier)
EXPORT_SIZE(shake256_state)
EXPORT_SIZE(x448_key)
EXPORT_SIZE(ed448_key)
EXPORT_SIZE(ed448_verifier)
EXPORT_SIZE(mote_key)

int main(void)
{
    return (int)serve();
}
