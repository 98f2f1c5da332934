/* The calls that take a secret, on a protected device, as functions for tracing.py to run. */

#include "../../../firmware/src/octa_job.h"
#include "../../../firmware/src/octa_words.h"
#include "curve.h"

typedef struct subject {
    octa_device device; /* first, so that a job leads here */
    const struct octa_backend *real;
    const uint8_t *secret;
    uint8_t draws;
} subject;

/* The random bytes are secret too, so they change with the key. */
static bool draw_from_secret(void *context, uint8_t *bytes, size_t size)
{
    subject *s = context;
    memcpy(bytes, s->secret, size);
    bytes[1] = ++s->draws;
    return true;
}

/* A failure shows in the first call. */
static void set_up(subject *s, const uint8_t *secret, uintptr_t core)
{
    *s = (subject){.secret = secret};
    (void)(core ? octa_init_accelerator(&s->device, &(octa_config){.base = core})
                : octa_init_software(&s->device, NULL));
    (void)octa_protect(&s->device, draw_from_secret, s);
}

octa_status agree(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    subject s;
    curve_exchange_key key;
    set_up(&s, secret, core);
    (void)curve_load_exchange_key(&s.device, &key, secret);
    return point ? curve_exchange(&s.device, out, &key, point)
                 : curve_exchange_public_key(&s.device, out, &key);
}

octa_status multiply(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    subject s;
    set_up(&s, secret, core);
    return octa_ed25519_multiply(&s.device, out, secret, point);
}

#ifdef CURVE_SIGNS
static const uint8_t TEXT[] = "public";

/* The time to verify a signature depends on that signature, which is about to be public. So these
 * two leave the VERIFY command out of the trace, and all that surrounds it in. */

static octa_status start_unless_verifying(octa_job_header *job, const octa_request *request)
{
    const subject *s = (const subject *)job->device;
    return job->command == OCTA_COMMAND_CODE_VERIFY ? OCTA_OK : s->real->start(job, request);
}

static octa_status finish_unless_verifying(octa_job_header *job)
{
    const subject *s = (const subject *)job->device;
    return job->command == OCTA_COMMAND_CODE_VERIFY ? OCTA_OK : s->real->finish(job);
}

/* Gives the public key, then a signature. */
octa_status sign(uint8_t *out, const uint8_t *secret, const uint8_t *point, uintptr_t core)
{
    static const struct octa_backend UNVERIFIED = {.start = start_unless_verifying,
                                                   .finish = finish_unless_verifying};
    subject s;
    curve_signing_key key;
    (void)point;
    set_up(&s, secret, core);
    s.real = s.device.protection.inner;
    s.device.protection.inner = &UNVERIFIED;
    (void)curve_load_signing_key(&s.device, &key, secret);
    (void)curve_signing_public_key(&s.device, out, &key);
    out += sizeof key.public_key;
    return curve_sign(&s.device, out, &key, TEXT, sizeof TEXT, NULL);
}
#endif
