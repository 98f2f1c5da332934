#include "octacurve.h"

const char *octa_status_text(octa_status status)
{
    switch (status) {
    case OCTA_OK:
        return "success";
    case OCTA_BAD_SIGNATURE:
        return "the signature is not valid";
    case OCTA_BAD_POINT:
        return "the point is not the canonical encoding of a point of the curve";
    case OCTA_ZERO_RESULT:
        return "the result is zero, because the peer's key has small order";
    case OCTA_BAD_ARGUMENT:
        return "an argument is null, out of range or not set up";
    case OCTA_NO_CORE:
        return "no core answers at this address";
    case OCTA_UNSUPPORTED:
        return "the core was built without this, or is of an unknown kind";
    case OCTA_BUSY:
        return "the core is busy";
    case OCTA_TIMEOUT:
        return "the core did not finish in time";
    case OCTA_FAULT:
        return "the core was disturbed, or an answer failed a check";
    case OCTA_NO_RANDOMNESS:
        return "the source of random bytes failed";
    case OCTA_WRONG_CURVE:
        return "the device was built for another curve";
    case OCTA_BAD_SLOT:
        return "the slot is missing, full, locked, pinned or without that key";
    case OCTA_MESSAGE_CHANGED:
        return "the message, the context or the key changed during the signature";
    case OCTA_READ_FAILED:
        return "the message could not be read";
    case OCTA_NEEDS_PROTECTION:
        return "the slot's key is guarded, and needs protection";
    }
    return "unknown status";
}
