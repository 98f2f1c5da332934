/* How public calls check their device and their arguments, and how they fail. */
#ifndef OCTA_DEVICE_H
#define OCTA_DEVICE_H

#include "octa_curve_info.h"

/* An object begins with its tag, and carries it only while it is set up. So a wiped key can't be
 * used as key zero. The low bytes are for the curve and the slot. Each fits a Thumb instruction. */
#define OCTA_TAG_EXCHANGE_KEY UINT32_C(0xD3000000)
#define OCTA_TAG_SIGNING_KEY UINT32_C(0xB5000000)
#define OCTA_TAG_VERIFIER UINT32_C(0x9E000000)

static inline uint32_t octa_tag(uint32_t kind, const octa_curve_info *info)
{
    return kind | (uint32_t)info->curve << 8;
}

static inline bool octa_is_buffer(const void *bytes, size_t size)
{
    return bytes != NULL || size == 0;
}

/* OCTA_OK if the device is set up and the call's other arguments are `valid`. */
static inline octa_status octa_check(const octa_device *device, bool valid)
{
    if (device == NULL || !valid) {
        return OCTA_BAD_ARGUMENT;
    }
    if (device->status != OCTA_OK) {
        return (octa_status)device->status;
    }
    return device->backend != NULL ? OCTA_OK : OCTA_BAD_ARGUMENT;
}

/* OCTA_OK if the device is set up, and has no core or one for that curve. */
octa_status octa_check_device(const octa_device *device, const octa_curve_info *info);

/* Both at once. */
static inline octa_status octa_check_curve(const octa_device *device, bool valid,
                                           const octa_curve_info *info)
{
    return valid ? octa_check_device(device, info) : OCTA_BAD_ARGUMENT;
}

/* Zeroes `output`, which may be null, and returns `status`. */
static inline octa_status octa_fail(octa_status status, void *output, size_t size)
{
    octa_wipe(output, size);
    return status;
}

/* The same for an output that may overlap `input`. octa_discard takes more inputs. */
octa_status octa_fail_keeping(octa_status status, void *output, size_t size, const void *input,
                              size_t input_size);

#endif
