"""The driver against a core that is sound, absent, stuck or faulty, and the life of a job."""

import pytest
from c_library import NULL, WIPE_POLLS, Device, Status
from fake_core import COMMAND_POLLS
from sample_calls import (
    ANSWERS,
    PUBLIC,
    SEED,
    SHARED,
    SIGNATURE,
    each_operation,
    prepare,
    reads_as,
    start_exchange,
)

from octacurve.sim import reference as ref
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.spec.regmap import Outcome


@each_operation
def test_a_call_leaves_the_core_wiped_and_unlocked(library, core, name):
    assert prepare(Device(library, core), name)() == ANSWERS[name]
    assert core.is_clean
    assert core.interrupts == 0


@pytest.mark.parametrize("floating", [0, 0xFFFFFFFF])
def test_nothing_is_written_to_an_absent_core(library, core, floating):
    def absent(register, value):
        assert value is None
        return floating

    call = prepare(Device(library, core), "x25519")
    core.intercept = absent
    assert call() == Device(library, core).status == Status.NO_CORE
    assert core.locks == 0


@pytest.mark.parametrize(
    ("register", "word", "status"),
    [
        (regmap.VERSION, regmap.VERSION_MAJOR + 1 << 16, Status.UNSUPPORTED),
        (regmap.VERSION, regmap.VERSION_MAJOR << 16, Status.UNSUPPORTED),
        (regmap.VERSION, regmap.VERSION_MAJOR << 16 | 7, Status.OK),
        (regmap.CAPABILITIES, max(regmap.CurveId) + 1, Status.UNSUPPORTED),
        (regmap.CAPABILITIES, 0xFFFFFF00 | regmap.CurveId.CURVE25519, Status.OK),
    ],
)
def test_version_and_curve(library, core, register, word, status):
    core.intercept = reads_as(register, word)
    assert Device(library, core).status == status


@each_operation
def test_a_command_that_never_ends_is_aborted(library, core, name):
    def hang_until_abort(register, value):
        if register in (regmap.COMMAND, regmap.ABORT):
            core.stuck = register is regmap.COMMAND

    call = prepare(Device(library, core, max_polls=20), name)
    core.intercept, core.waits = hang_until_abort, 0
    assert call() == Status.TIMEOUT
    assert core.waits == 20
    assert core.is_clean
    core.intercept = lambda register, value: None
    assert call() == ANSWERS[name]


@each_operation
def test_a_wipe_that_stalls_gets_another_abort(library, core, name):
    def stall_first_wipe(register, value):
        if register is regmap.ABORT:
            core.stuck = next(stalls, False)

    call, stalls = prepare(Device(library, core), name), iter([True])
    core.intercept = stall_first_wipe
    assert [call(), call()] == [ANSWERS[name]] * 2
    assert core.is_clean


def test_a_core_that_stays_stuck(library, core):
    call = prepare(Device(library, core, max_polls=20), "x25519")
    core.stuck, core.accesses = True, 0
    assert call() == Status.TIMEOUT
    assert call() == Status.BUSY
    assert Device(library, core).status == Status.TIMEOUT
    assert core.accesses < 100 + 4 * WIPE_POLLS
    assert core.locks == 0


def test_a_result_is_withheld_if_the_wipe_fails(library, core):
    call = prepare(Device(library, core), "x25519")
    core.intercept = reads_as(regmap.ABORT, 0)
    assert call() == Status.FAULT


@each_operation
@pytest.mark.parametrize("disturbance", ["reset", "abort"])
@pytest.mark.parametrize("protected", [False, pytest.param(True, marks=pytest.mark.full)])
def test_a_disturbance_at_any_access_never_gives_a_wrong_answer(
    library, core, name, disturbance, protected
):
    def disturb(register, value):
        if core.accesses == moment:
            core.reset() if disturbance == "reset" else core.abort()

    device = Device(library, core)
    call = prepare(device.protect() if protected else device, name)
    core.accesses = 0
    call()
    results = set()
    for moment in range(1, core.accesses + 1):  # noqa: B007 - `disturb` reads it
        core.intercept, core.accesses = disturb, 0
        results.add(call())
        core.intercept = lambda register, value: None
        while core.polls_left:
            core.poll()
        assert call() == ANSWERS[name]
    assert Status.FAULT in results
    assert results <= {ANSWERS[name], Status.FAULT, Status.BUSY}


@each_operation
def test_a_lost_command_does_not_return_the_last_result(library, core, name):
    call = prepare(Device(library, core), name)
    assert call() == ANSWERS[name]
    core.intercept = reads_as(regmap.COMMAND, 0)
    assert call() == Status.FAULT


@each_operation
def test_an_outcome_that_the_command_cannot_have_is_a_fault(library, core, name):
    own = {"x25519": "ZERO_RESULT", "multiply": "BAD_POINT", "verify": "BAD_SIGNATURE"}.get(name)
    call = prepare(Device(library, core), name)
    for outcome in range(1, 16):
        core.tamper = lambda _, result, outcome=outcome: (outcome, result)
        assert call() == (Status[own] if own and outcome == Outcome[own] else Status.FAULT)
        assert core.is_clean


def test_no_signature_is_made_with_a_nonce_that_never_reached_the_core(library, core):
    call = prepare(Device(library, core), "sign")
    core.intercept = reads_as(regmap.SCALAR, 0)
    assert call() == Status.FAULT


def test_every_bit_of_the_verdict_counts(library, core):
    call = prepare(Device(library, core), "verify")
    for bit in (*range(32), *range(32, 256, 11)):
        wrong = ref.to_bytes(regmap.VERDICT_VALID ^ 1 << bit)
        core.tamper = lambda outcome, _, wrong=wrong: (outcome, wrong)
        assert call() == Status.FAULT


@pytest.mark.parametrize("name", ["x25519", "sign", "verify"])
def test_a_result_that_reads_as_zero_is_a_fault(library, core, name):
    call = prepare(Device(library, core), name)
    core.intercept = reads_as(regmap.RESULT, 0)
    assert call() == Status.FAULT


def test_a_failed_load_does_not_pair_the_new_seed_with_the_old_public_key(library, core):
    device = Device(library, core)
    key = device.key("ed25519", SEED)
    core.intercept = reads_as(regmap.COMMAND, 0)
    assert device.call("ed25519_load_key", key, bytes(32)) == Status.FAULT
    assert key.is_zero()


def test_one_interrupt_for_each_call(library, core):
    def sleep_until_interrupt():
        for _ in range(COMMAND_POLLS):
            core.poll()
        assert core.interrupt
        assert device.call("acknowledge_interrupt") == Status.OK
        assert not core.interrupt

    core.on_wait = sleep_until_interrupt
    device = Device(library, core, interrupt=True, max_polls=1)
    assert prepare(device, "sign")() == SIGNATURE
    assert core.interrupts == core.waits == 2  # the key and the signature
    assert core.is_clean


def test_an_acknowledgement_is_read_back(library, core):
    device, accesses = Device(library, core, interrupt=True), []
    core.intercept = lambda register, value: accesses.append((register, value))
    assert device.call("acknowledge_interrupt") == Status.OK
    assert accesses == [(regmap.EV_PENDING, 1), (regmap.EV_PENDING, None)]


def idle_memory(library, core):
    """Return plain memory that reads as an idle core."""
    memory = library.new(bytes(4 << regmap.ADDRESS_BITS))
    core.abort()
    while core.polls_left:
        core.poll()
    for register in (regmap.ID, regmap.VERSION, regmap.CAPABILITIES, regmap.STATUS):
        memory.part(register.offset, 4).write(core.read(register.offset).to_bytes(4, "little"))
    return memory


def test_by_default_a_time_out_takes_few_sleeps_and_many_polls(library, core):
    memory = idle_memory(library, core)
    device = Device(library, core, base=memory.address, hooks=["wait"])
    _, job, _ = start_exchange(device)
    memory.part(regmap.STATUS.offset, 1).write(b"\x01")
    assert library.call("finish", job) == Status.TIMEOUT
    assert core.waits == 1000 + 10_000_000 // 8192


@pytest.mark.parametrize(("hooks", "polls"), [([], 20), (["wait"], WIPE_POLLS)])
def test_polling_a_core_whose_clock_has_stopped_ends_in_a_time_out(library, core, hooks, polls):
    device = Device(library, core, hooks=["read", "write", "lock", "unlock", *hooks], max_polls=20)
    _, job, _ = start_exchange(device)
    core.stuck = True
    assert [library.test("poll_busy", job) for _ in range(polls + 1)] == [True] * polls + [False]
    assert library.call("finish", job) == Status.TIMEOUT


def test_a_memory_mapped_core(library, core):
    memory = idle_memory(library, core)
    device = Device(library, core, base=memory.address, hooks=())
    assert device.status == Status.OK
    assert start_exchange(device)[0] == Status.OK
    assert memory.part(regmap.SCALAR.offset, 32).read() == SEED
    assert memory.part(regmap.POINT.offset, 32).read() == PUBLIC
    assert ref.to_int(memory.part(regmap.COMMAND.offset, 4).read()) == Command.EXCHANGE


def test_start_poll_finish(device, library):
    status, job, shared = start_exchange(device)
    assert status == Status.OK
    polls = [library.test("poll_busy", job) for _ in range(COMMAND_POLLS)]
    assert (polls[0], polls[-1]) == (library.core is not None, False)
    assert library.call("finish", job) == Status.OK
    assert shared.read() == SHARED
    assert job.is_zero()
    assert library.call("finish", job) == library.call("cancel", job) == Status.BAD_ARGUMENT
    assert not library.test("poll_busy", job)


def test_the_verdict_of_a_job_comes_from_finish(device, library):
    verifier, job = library.new("ed25519_verifier"), library.new("job")
    assert device.call("ed25519_verify_init", verifier, SIGNATURE, PUBLIC, NULL) == Status.OK
    assert device.call("ed25519_verify_final_start", job, verifier) == Status.OK
    assert library.call("finish", job) == Status.BAD_SIGNATURE


def test_cancel(device, library, core):
    _, job, shared = start_exchange(device)
    assert library.call("cancel", job) == Status.OK
    assert shared.is_zero()
    assert library.core is None or core.is_clean
    assert library.call("finish", job) == Status.BAD_ARGUMENT
    assert prepare(device, "x25519")() == SHARED


@pytest.mark.parametrize("core_is_done", [False, True])
def test_a_start_while_busy_disturbs_nothing(library, core, core_is_done):
    device = Device(library, core)
    _, job, shared = start_exchange(device)
    while core_is_done and library.test("poll_busy", job):
        pass
    status, second, output = start_exchange(device)
    assert status == library.call("finish", second) == Status.BUSY
    assert output.is_zero()
    assert library.call("finish", library.new(job.read())) == Status.BAD_ARGUMENT
    assert library.call("finish", job) == Status.OK
    assert shared.read() == SHARED
    assert core.is_clean


def test_a_job_started_twice_gives_neither_answer(library, core):
    device = Device(library, core)
    _, job, shared = start_exchange(device)
    assert start_exchange(device, job)[0] == library.call("finish", job) == Status.BUSY
    assert shared.is_zero()
    assert core.is_clean


def test_a_job_gets_no_verdict_from_a_device_that_became_software(library, core):
    device = Device(library, core)
    verifier, job = library.new("ed25519_verifier"), library.new("job")
    job.write(bytes(len(job.read())))
    assert device.call("ed25519_verify_init", verifier, bytes(64), PUBLIC, NULL) == Status.OK
    assert device.call("ed25519_verify_final_start", job, verifier) == Status.OK
    assert device.call("init_software", NULL) == Status.OK
    assert library.call("finish", job) == Status.BAD_ARGUMENT


@pytest.mark.parametrize("ending", ["finish", "cancel"])
def test_a_job_whose_device_was_lost_is_still_wiped(library, core, ending):
    device = Device(library, core)
    _, job, shared = start_exchange(device)
    assert device.call("init_accelerator", NULL) == Status.BAD_ARGUMENT
    assert not library.test("poll_busy", job)
    assert library.call(ending, job) == Status.BAD_ARGUMENT
    assert shared.is_zero()
