/* Tells the adaptors where to compute: on the core if CORE_ADDRESS is defined, else on the CPU. */
#include "octacurve_adaptor.h"

static octa_status set_up(octa_device *device)
{
#ifdef CORE_ADDRESS
    return octa_init_accelerator(device, &(octa_config){.base = CORE_ADDRESS});
#else
    return octa_init_software(device, NULL);
#endif
}

/* With threads, set the device up before they start, and give it `lock`, `try_lock` and `unlock`.
 */
octa_device *octa_adaptor_device(void)
{
    static octa_device device;
    static bool ready;
    ready = ready || set_up(&device) == OCTA_OK;
    return &device;
}
