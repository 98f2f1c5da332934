/* The boot stage: secures the slots, verifies the application, and hands over to it. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "octacurve_simulator.h"

#ifndef VENDOR_KEY
#define VENDOR_KEY 0 /* under which nothing verifies */
#endif

enum { IDENTITY_SLOT, STAGE_SLOT };

static void require(bool condition, const char *otherwise)
{
    if (!condition) {
        printf("boot: refused: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static void require_ok(octa_status status)
{
    require(status == OCTA_OK, octa_status_text(status));
}

/* Each step may be taken again, since a warm restart finds the slots as it left them. */
static void secure_slots(octa_device *device)
{
    octa_slot_state identity, stage;
    require_ok(octa_inspect_slot(device, &identity, IDENTITY_SLOT));
    require(identity.content == OCTA_SLOT_ED25519 && identity.from_port, "no key from the fuses");
    require_ok(octa_pin_slot(device, IDENTITY_SLOT));
    printf("boot: the identity %s pinned\n", identity.pinned ? "is still" : "is now");

    /* A real stage would first use its own key: to sign what it has measured, say. */
    require_ok(octa_inspect_slot(device, &stage, STAGE_SLOT));
    require_ok(octa_disable_slot(device, STAGE_SLOT));
    printf("boot: the stage's key %s off\n",
           stage.content == OCTA_SLOT_EMPTY ? "is still" : "is now");
}

/* Returns the copy in memory that was verified. */
static int load(octa_device *device, int image, int signature_file)
{
    static const uint8_t VENDOR[OCTA_ED25519_PUBLIC_KEY_SIZE] = {VENDOR_KEY};
    uint8_t signature[OCTA_ED25519_SIGNATURE_SIZE], piece[4096];
    octa_ed25519_verifier verifier;
    const int copy = memfd_create("app", MFD_CLOEXEC);
    require(image >= 0 && signature_file >= 0 && copy >= 0, "no image");
    require(read(signature_file, signature, sizeof signature) == sizeof signature, "no signature");
    require_ok(octa_ed25519_verify_init(device, &verifier, signature, VENDOR, NULL));
    for (ssize_t size; (size = read(image, piece, sizeof piece)) > 0;) {
        require(write(copy, piece, (size_t)size) == size, "no memory");
        require_ok(octa_ed25519_verify_update(device, &verifier, piece, (size_t)size));
    }
    require_ok(octa_ed25519_verify_final(device, &verifier));
    return copy;
}

int main(int count, char **arguments)
{
    octa_config config;
    octa_device device;
    require(count == 3, "give an image and its signature");
    octa_simulator_config(&config);
    require_ok(octa_init_accelerator(&device, &config));
    secure_slots(&device);
    const int flags = O_RDONLY | O_CLOEXEC;
    const int app = load(&device, open(arguments[1], flags), open(arguments[2], flags));
    printf("boot: the image is genuine\n");
    char *command[] = {"app", NULL};
    require(fflush(stdout) == 0 && fexecve(app, command, environ) == 0, "it does not start");
}
