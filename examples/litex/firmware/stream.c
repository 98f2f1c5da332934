/* Four X25519 exchanges on two engines. DMA moves every word of them. */

#include <stdio.h>

#include <generated/csr.h>
#include <irq.h>
#include <libbase/uart.h>
#include <system.h>

#include <octacurve.h>
#include <octacurve_packets.h>

#define JOBS 4U

static struct request {
    uint32_t tag, command;
    uint8_t scalar[OCTA_X25519_SIZE], u[OCTA_X25519_SIZE];
} requests[JOBS];

static volatile struct answer {
    uint32_t tag, outcome;
    uint8_t result[OCTA_X25519_SIZE];
} answers[JOBS];

/* The reader ends a packet with each transfer. It waits by itself while no engine is free. */
static void send(const struct request *request, size_t size)
{
    requests_enable_write(0);
    requests_base_write((uintptr_t)request);
    requests_length_write(size);
    requests_enable_write(1);
    while (!requests_done_read()) {
    }
}

int main(void)
{
    irq_setmask(0);
    irq_setie(1);
    uart_init();

    /* The writer drops words while it is off, so it starts first. */
    answers_base_write((uintptr_t)answers);
    answers_length_write(sizeof answers);
    answers_enable_write(1);

    /* RFC 7748's base point. A real secret is 32 bytes from your own random source. */
    for (uint8_t job = 0; job < JOBS; job++) {
        struct request *request = &requests[job];
        request->tag = job;
        request->command = OCTA_JOB_EXCHANGE;
        request->scalar[0] = request->u[0] = 9;
        request->scalar[1] = job;
        send(request, job < JOBS - 1 ? sizeof *request : 40); /* the last is too short */
    }
    while (!answers_done_read()) {
    }
    flush_cpu_dcache();
    octa_wipe(requests, sizeof requests);

    for (size_t n = 0; n < JOBS; n++) {
        printf("Job %u: outcome %u, ", (unsigned)answers[n].tag, (unsigned)answers[n].outcome);
        for (size_t i = 0; i < sizeof answers[n].result; i++) {
            printf("%02x", answers[n].result[i]);
        }
        printf("\n");
    }
    printf("Done\n");
    return 0;
}
