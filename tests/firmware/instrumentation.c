/* What a program owes the code that a compiler adds. Each hook spoils all the registers it may. */
#include <stdint.h>

const uintptr_t __stack_chk_guard = 0x5AFE0000U;

void __stack_chk_fail(void)
{
    __builtin_trap();
}

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)function;
    (void)caller;
#ifdef __arm__
    __asm__ volatile("movs r0, #0; movs r1, #0; movs r2, #0; movs r3, #0; mov r12, r0"
                     :
                     :
                     : "r0", "r1", "r2", "r3", "r12", "cc");
#else
    __asm__ volatile("li a0, 0; li a1, 0; li a2, 0; li a3, 0; li t0, 0"
                     :
                     :
                     : "a0", "a1", "a2", "a3", "t0");
#endif
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    __cyg_profile_func_enter(function, caller);
}

void __sanitizer_cov_trace_pc(void)
{
    __cyg_profile_func_enter(0, 0);
}
