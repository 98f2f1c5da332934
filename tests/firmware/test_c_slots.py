"""Keys in the slots of a core with the hash option."""

import struct
from ctypes import c_int
from pathlib import Path

import pytest
from c_library import NULL, SANITIZED, Device, Library, Status, Variant
from hash_core import STATUS

from octacurve.sim import reference as ref
from octacurve.spec import regmap
from octacurve.spec.commands import Command
from octacurve.tools.cache import cached

SEED, OTHER, PEER = bytes(range(32)), bytes(range(50, 82)), bytes(range(9, 41))
MESSAGE = bytes(range(251)) * 5
SCHEMES = ("x25519", "ed25519")


@pytest.fixture
def device(library, hash_core):
    device = Device(library, hash_core, interrupt=True)
    assert device.status == Status.OK
    return device


def keyed(device, scheme, call, *arguments):
    """Return the key object that a call makes; or its error, once the object is seen to be zero."""
    key = device.library.new(f"{scheme}_key")
    status = device.call(f"{scheme}_{call}_key", key, *arguments)
    assert status == Status.OK or key.is_zero()
    return key if status == Status.OK else status


def store(device, scheme, slot, secret=SEED):
    return keyed(device, scheme, "store", slot, secret)


def use(device, scheme, key, message=b"abc", options=NULL):
    if scheme == "x25519":
        return device.output("x25519", 32, key, PEER)
    return device.output("ed25519_sign", 64, key, message, len(message), options)


def expected(device, scheme, secret=SEED, *arguments):
    software = Device(device.library)
    return use(software, scheme, software.key(scheme, secret), *arguments)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_key_in_a_slot_answers_like_any_and_its_object_has_no_secret(device, hash_core, scheme):
    key, software = store(device, scheme, 3), Device(device.library)
    public = software.output(f"{scheme}_public_key", 32, software.key(scheme, SEED))
    assert device.output(f"{scheme}_public_key", 32, key) == public
    assert not any(key.read()[4:].replace(public, b""))
    assert use(device, scheme, key) == expected(device, scheme)
    assert hash_core.is_clean
    for call, size, arguments in {
        "x25519": [("x25519", 32, [PEER]), ("x25519_public_key", 32, [])],
        "ed25519": [("ed25519_sign", 64, [b"", 0, NULL]), ("ed25519_public_key", 32, [])],
    }[scheme]:
        assert software.output(call, size, key, *arguments) == Status.BAD_SLOT


def test_every_variant_signs_and_only_its_long_command_interrupts(device, hash_core, library):
    key = store(device, "ed25519", 0)
    hash_core.interrupting.clear()
    hash_core.waiting.clear()
    cases = [
        (Variant.PURE, b"", b""),
        (Variant.PURE, b"", MESSAGE),
        (Variant.CONTEXT, b"", b"abc"),
        (Variant.CONTEXT, MESSAGE[:255], b"abcde"),
        (Variant.PREHASH, b"xyz", MESSAGE[:200]),
        (Variant.PREHASH_DIGEST, b"", MESSAGE[:64]),
    ]
    for variant, context, message in cases:
        arguments = message, library.options(variant, context)
        signature = expected(device, "ed25519", SEED, *arguments)
        assert use(device, "ed25519", key, *arguments) == signature
    assert hash_core.interrupting == [Command.SIGN_BEGIN] * len(cases)
    assert hash_core.waiting == {Command.SIGN_BEGIN}


@pytest.mark.parametrize("protected", [False, pytest.param(True, marks=pytest.mark.full)])
def test_a_message_or_context_that_changes_between_the_passes_is_not_signed(
    device, hash_core, library, protected
):
    if protected:
        device.protect()
    key, job, signature = store(device, "ed25519", 1), library.new("job"), library.new(64)
    message, options = library.new(b"pay 1"), library.options(Variant.CONTEXT, b"bank")
    context = type(message)(library, int.from_bytes(options.read()[8:16], "little"), 4)
    for changed in (message, context):
        arguments = job, signature.write(b"\xa5" * 64), key, message, 5, options
        assert device.call("ed25519_sign_start", *arguments) == Status.OK
        assert library.test("poll_busy", job)
        changed.write(b"PAY")
        assert library.call("finish", job) == Status.MESSAGE_CHANGED
        assert signature.is_zero()
        assert hash_core.is_clean
    assert use(device, "ed25519", key) == expected(device, "ed25519")


def test_a_message_that_changes_under_a_blocking_call_is_not_signed(device, hash_core, library):
    key, message = store(device, "ed25519", 1), library.new(b"pay 1")
    hash_core.on_wait = lambda: message.write(b"pay 9")
    assert device.output("ed25519_sign", 64, key, message, 5, NULL) == Status.MESSAGE_CHANGED
    assert hash_core.is_clean


@pytest.mark.parametrize("variant", [Variant.CONTEXT, Variant.PREHASH], ids=["direct", "as a job"])
@pytest.mark.parametrize(
    ("offset", "words", "status"),
    [
        (regmap.RESULT.offset, [0] * 8, Status.FAULT),
        (regmap.RESULT.offset, [1] + [0] * 7, Status.FAULT),
        (regmap.STATUS.offset, [1], Status.TIMEOUT),
    ],
    ids=["zero R", "neutral R", "stuck"],
)
def test_a_signature_that_goes_wrong_keeps_the_key(
    library, hash_core, variant, offset, words, status
):
    device = Device(library, hash_core, max_polls=5)
    key, options = store(device, "ed25519", 0), library.options(variant)
    false_words = {offset + 4 * index: word for index, word in enumerate(words)}

    def intercept(offset, value):
        if offset == regmap.ABORT.offset and hash_core.commands[-1] != Command.HASH:
            false_words.clear()
        return false_words.get(offset) if hash_core.commands[-1].name.startswith("SIGN") else None

    hash_core.intercept = intercept
    assert use(device, "ed25519", key, b"abc", options) == status
    assert hash_core.is_clean
    assert use(device, "ed25519", key) == expected(device, "ed25519")


def test_a_message_that_the_core_cannot_count_is_refused_unread(device, library):
    key, arguments = store(device, "ed25519", 0), (2**62, 2**39 - 384, NULL)  # far from the heap
    assert device.output("ed25519_sign", 64, key, *arguments) == Status.BAD_ARGUMENT
    job, signature = library.new("job"), library.new(64)
    assert device.call("ed25519_sign_start", job, signature, key, *arguments) == Status.BAD_ARGUMENT


def test_a_cancelled_job_keeps_the_key_and_an_open_one_keeps_the_slots_busy(library, hash_core):
    device = Device(library, hash_core, hooks=("read", "write"))
    signer = store(device, "ed25519", 2)
    key, job, shared = store(device, "x25519", 0), library.new("job"), library.new(32)
    assert device.call("x25519_start", job, shared, key, PEER) == Status.OK
    assert device.call("erase_slot", 0) == device.call("lock_slot", 0) == Status.BUSY
    assert store(device, "ed25519", 1) == keyed(device, "x25519", "open", 0) == Status.BUSY
    assert device.output("x25519", 32, key, PEER) == Status.BUSY
    assert use(device, "ed25519", signer) == Status.BUSY
    assert library.call("cancel", job) == Status.OK
    assert device.call("x25519_start", job, shared, key, PEER) == Status.OK
    assert library.call("finish", job) == Status.OK
    assert shared.read() == ref.x25519(SEED, PEER)


@pytest.mark.full
def test_a_peer_of_small_order_is_refused(device):
    assert device.output("x25519", 32, store(device, "x25519", 0), bytes(32)) == Status.ZERO_RESULT


@pytest.mark.parametrize("scheme", SCHEMES)
def test_an_object_never_uses_the_key_that_took_the_place_of_its_own(device, hash_core, scheme):
    old = store(device, scheme, 2)
    assert store(device, scheme, 2, OTHER) == Status.BAD_SLOT
    assert use(device, scheme, old) == expected(device, scheme)
    assert device.call("erase_slot", 2) == Status.OK
    assert use(device, scheme, old) == Status.BAD_SLOT
    new = store(device, scheme, 2, OTHER)
    assert use(device, scheme, old) == Status.BAD_SLOT
    assert device.output(f"{scheme}_public_key", 32, old) == Status.BAD_SLOT

    assert device.call("init_accelerator", device.library.config()) == Status.OK
    assert use(device, scheme, new) == Status.BAD_SLOT
    assert keyed(device, scheme, "open", 2).read() == new.read()
    assert use(device, scheme, old) == Status.BAD_SLOT
    assert use(device, scheme, new) == expected(device, scheme, OTHER)
    assert hash_core.is_clean


@pytest.mark.parametrize("size", [0, 300])
def test_a_slot_that_was_emptied_behind_the_driver_refuses(device, hash_core, size):
    key = store(device, "ed25519", 0)
    hash_core.model.write_word(regmap.COMMAND.offset, Command.ERASE_KEY)
    hash_core.model.wait_while_busy()
    assert use(device, "ed25519", key, MESSAGE[:size]) == Status.BAD_SLOT
    assert "SIGN_BEGIN" not in hash_core.take_commands()
    assert not hash_core.locked


def test_locks_and_other_refusals(device, hash_core, library):
    slots = library.raw("octa_key_slots", device.handle) % 2**32
    assert slots == regmap.KEY_SLOTS
    key = store(device, "ed25519", 0)
    assert keyed(device, "x25519", "open", 0) == Status.BAD_SLOT
    assert device.call("lock_slot", 0) == device.call("seal_slot", 1) == Status.OK
    assert use(device, "ed25519", key) == expected(device, "ed25519")
    assert device.call("erase_slot", 0) == Status.OK
    for scheme in SCHEMES:
        for slot in (0, 1, slots, 256 + 2):
            assert store(device, scheme, slot) == Status.BAD_SLOT
            assert keyed(device, scheme, "open", slot) == Status.BAD_SLOT
        assert store(device, scheme, 2, NULL) == Status.BAD_ARGUMENT
        assert device.call(f"{scheme}_store_key", NULL, 2, SEED) == Status.BAD_ARGUMENT
        assert device.call(f"{scheme}_open_key", NULL, 2) == Status.BAD_ARGUMENT
    assert device.call("erase_slot", slots) == device.call("lock_slot", slots) == Status.BAD_SLOT
    assert library.call("erase_slot", NULL, 0) == Status.BAD_ARGUMENT
    assert hash_core.is_clean


def state_of(device, slot):
    """The content, and then whether it is locked, pinned and from the port."""
    state = device.library.new("slot_state")
    assert device.call("inspect_slot", state, slot) == Status.OK
    return struct.unpack_from("I3B", state.read())


def test_a_slot_says_what_it_has_and_is_shut_only_as_asked(device, hash_core):
    def refuses(slot, *actions):
        before = state_of(device, slot)
        statuses = {device.call(f"{action}_slot", slot) for action in actions}
        return statuses == {Status.BAD_SLOT} and state_of(device, slot) == before

    hash_core.model.offer(3, OTHER, signs=False)
    assert (state_of(device, 0), state_of(device, 3)) == ((0, 0, 0, 0), (1, 1, 0, 1))
    assert refuses(0, "lock", "pin")
    kept, shut = store(device, "ed25519", 0), keyed(device, "x25519", "open", 3)
    assert refuses(0, "seal")
    for _ in range(2):  # as after a warm restart
        assert device.call("pin_slot", 0) == device.call("disable_slot", 3) == Status.OK
        assert (state_of(device, 0), state_of(device, 3)) == ((2, 1, 1, 0), (0, 1, 0, 0))
    assert refuses(0, "erase", "disable")
    assert use(device, "ed25519", kept) == expected(device, "ed25519")
    assert use(device, "x25519", shut) == store(device, "x25519", 3) == Status.BAD_SLOT
    converted = device.library.new("x25519_key")
    assert device.call("ed25519_to_x25519_key", converted, kept) == Status.BAD_SLOT

    hash_core.model.reset()
    hash_core.model.wait_while_busy()
    assert state_of(device, 0) == state_of(device, 3) == (0, 0, 0, 0)


def test_a_core_that_has_gone_is_not_taken_for_an_empty_slot(device, hash_core):
    key = store(device, "ed25519", 0)
    hash_core.intercept = lambda offset, value: 0
    assert use(device, "ed25519", key) == Status.NO_CORE


@pytest.mark.parametrize("accelerated", [False, True])
def test_a_device_without_slots_says_so(library, core, accelerated):
    device = Device(library, core if accelerated else None)
    assert library.raw("octa_key_slots", device.handle) % 2**32 == 0
    assert device.call("lock_slot", 0) == device.call("erase_slot", 0) == Status.UNSUPPORTED
    for scheme in SCHEMES:
        assert store(device, scheme, 0) == keyed(device, scheme, "open", 0) == Status.UNSUPPORTED


def test_a_write_that_is_lost_is_a_fault(device, hash_core):
    def lose(register, lost):
        hash_core.intercept = lambda *access: 0 if access == (register.offset, lost) else None

    key = store(device, "ed25519", 0)
    for command in (Command.SIGN_BEGIN, Command.SIGN_END):
        lose(regmap.COMMAND, command)
        assert use(device, "ed25519", key, b"") == Status.FAULT
    lose(regmap.KEY_LOCK, 1)
    assert device.call("lock_slot", 0) == Status.FAULT
    lose(regmap.COMMAND, Command.ERASE_KEY)
    assert device.call("erase_slot", 0) == Status.FAULT
    assert hash_core.is_clean


@pytest.mark.parametrize(
    ("scheme", "own", "opening", "using"),
    [
        ("x25519", "EXCHANGE_PUBLIC", "KEY_EXCHANGE_PUBLIC", "KEY_EXCHANGE_CONFIRM"),
        ("ed25519", "BASE_MULTIPLY", "KEY_PUBLIC", "PROTECTED_SIGN_END VERIFY"),
    ],
)
def test_protection_takes_two_passes(device, hash_core, scheme, own, opening, using):
    store(device, scheme, 1)
    load, *rest = hash_core.take_commands().split()
    assert rest == ([opening] if scheme == "x25519" else ["HASH", opening, "CONFIRM"])
    key = store(device.protect(), scheme, 0)
    assert hash_core.take_commands() == f"PROTECTED_{own} {load} PROTECTED_{opening}"
    assert use(device, scheme, key) == expected(device, scheme)
    first, second = hash_core.take_commands().split(maxsplit=1)
    assert first.startswith("PROTECTED_")
    assert second == using
    assert hash_core.is_clean


@pytest.mark.parametrize("scheme", ["x25519", "ed25519"])
def test_a_guarded_key_needs_protection(device, hash_core, library, scheme):
    def store_guarded(slot):
        return device.call(f"{scheme}_store_guarded_key", key, slot, SEED)

    def is_guarded(slot):
        state = library.new("slot_state")
        assert device.call("inspect_slot", state, slot) == Status.OK
        return state.read()[7]

    key = library.new(f"{scheme}_key")
    assert store_guarded(0) == Status.NEEDS_PROTECTION
    store(device, scheme, 1)
    device.protect()
    assert [store_guarded(slot) for slot in (1, 0, 0)] == [Status.BAD_SLOT, Status.OK, Status.OK]
    assert (is_guarded(0), is_guarded(1)) == (1, 0)
    assert use(device, scheme, key) == expected(device, scheme)

    later = Device(library, hash_core)
    assert later.call(f"{scheme}_open_key", key, 0) == Status.NEEDS_PROTECTION
    assert later.call(f"{scheme}_store_key", key, 0, SEED) == Status.NEEDS_PROTECTION
    assert later.protect().call(f"{scheme}_open_key", key, 0) == Status.OK
    assert hash_core.is_clean


def spoil_after(hash_core, command, register, change):
    """Pass what `register` reads through `change`, after the first such command."""

    def intercept(offset, value):
        is_due = hash_core.commands.count(command) == 1 and hash_core.commands[-1] == command
        if is_due and (offset, value) == (register.offset, None):
            return change(hash_core.model.read_word(offset))
        return None

    hash_core.take_commands()
    hash_core.intercept = intercept


def test_a_store_does_not_blame_its_key_for_a_refusal(device, hash_core):
    def refuse(status):
        outcome = STATUS.field("outcome")
        has_succeeded = STATUS.field("done").extract(status) and not outcome.extract(status)
        return status | has_succeeded * regmap.Outcome.ZERO_RESULT << outcome.offset

    spoil_after(hash_core, Command.PROTECTED_KEY_EXCHANGE_PUBLIC, STATUS, refuse)
    assert store(device.protect(), "x25519", 0) == Status.FAULT


def test_a_fault_does_not_make_a_stored_key_look_like_another(device, hash_core):
    store(device.protect(), "x25519", 0)
    spoil_after(hash_core, Command.PROTECTED_EXCHANGE_PUBLIC, regmap.RESULT, lambda word: word ^ 2)
    assert store(device, "x25519", 0) == Status.FAULT


def test_protection_withholds_a_faulty_signature(device, hash_core):
    key = store(device, "ed25519", 0)

    def spoil_s(offset, value):
        is_s = offset == regmap.RESULT.offset and hash_core.commands[-1].plain is Command.SIGN_END
        return hash_core.model.read_word(offset) ^ 1 if is_s else None

    hash_core.intercept = spoil_s
    assert use(device.protect(), "ed25519", key) == Status.FAULT


def full_slots(hash_core):
    slots = hash_core.model.read_word(regmap.KEY_STATUS.offset)
    marks = (regmap.KEY_STATUS.field(name).extract(slots) for name in ("exchanges", "signs"))
    return {n for mark in marks for n in range(regmap.KEY_SLOTS) if mark >> n & 1}


def lose_once(hash_core, register, after):
    """Loses the first write to `register` from the command `after` on, or from now on."""
    hash_core.take_commands()

    def intercept(offset, value):
        if offset != register.offset or (after and after not in hash_core.commands):
            return None
        hash_core.intercept = lambda offset, value: None
        return 0

    hash_core.intercept = intercept


@pytest.mark.parametrize(
    ("lost", "after"),
    [
        (regmap.KEY, None),
        (regmap.ABORT, Command.LOAD_SIGNING_KEY),
        (regmap.COMMAND, Command.KEY_PUBLIC),
    ],
    ids=["a word of the key", "the wipe", "the opening"],
)
def test_a_store_that_fails_leaves_the_slot_empty(device, hash_core, lost, after):
    lose_once(hash_core, lost, after)
    assert store(device, "ed25519", 1) == Status.FAULT
    assert not full_slots(hash_core)
    assert hash_core.is_clean


def test_a_store_that_fails_leaves_a_full_slot_full(device, hash_core):
    key = store(device, "ed25519", 1)
    lose_once(hash_core, regmap.COMMAND, Command.KEY_PUBLIC)
    assert store(device, "ed25519", 1) == Status.FAULT
    assert use(device, "ed25519", key) == expected(device, "ed25519")


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_job_gets_between_the_steps_of_a_store(library, hash_core, scheme):
    """As an interrupt handler would, on a device with no lock."""
    device, job = Device(library, hash_core, hooks=("read", "write")), library.new("job")
    arguments, starts = (library.new(32), device.key("x25519", OTHER), PEER), set()

    def start_a_job(offset, value):
        if hash_core.commands and hash_core.commands[-1] >= Command.LOAD_EXCHANGE_KEY:
            starts.add(device.call("x25519_start", job, *arguments))

    hash_core.intercept = start_a_job
    key = store(device, scheme, 1)
    hash_core.intercept = lambda offset, value: None
    assert starts == {Status.BUSY}
    assert use(device, scheme, key) == expected(device, scheme)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("opened_elsewhere", [False, True])
def test_an_object_does_not_take_the_key_that_the_side_port_brings_after_a_reset(
    device, hash_core, library, scheme, opened_elsewhere
):
    old = store(device, scheme, 2)
    hash_core.model.reset()
    hash_core.model.offer(2, OTHER, signs=scheme == "ed25519")
    hash_core.model.wait_while_busy()
    if opened_elsewhere:
        keyed(Device(library, hash_core), scheme, "open", 2)
    assert use(device, scheme, old) == Status.BAD_SLOT
    assert device.output(f"{scheme}_public_key", 32, old) == Status.BAD_SLOT
    assert use(device, scheme, keyed(device, scheme, "open", 2)) == expected(device, scheme, OTHER)


def test_the_guides_install_survives_a_failure_and_a_restart_of_the_cpu(hash_core):
    guide = Path(__file__).parents[2] / "docs" / "programming.md"
    (code,) = (block for block in guide.read_text().split("```") if "install(" in block)

    def write(folder):
        (folder / "install.c").write_text(code.removeprefix("c"))

    source = cached("guide-install", [code], write, "Copying from the guide") / "install.c"
    with Library((*SANITIZED, source)) as library:
        key, seed = library.new("ed25519_key"), library.new(SEED)

        def boot():
            device = Device(library, hash_core)
            return device, Status(c_int(library.raw("install", device.handle, key, seed)).value)

        lose_once(hash_core, regmap.KEY, None)
        assert (boot()[1], seed.read()) == (Status.FAULT, SEED)
        for _ in range(2):
            seed.write(SEED)
            device, status = boot()
            assert (status, seed.is_zero()) == (Status.OK, True)
            assert use(device, "ed25519", key) == expected(device, "ed25519")
        seed.write(OTHER)
        assert (boot()[1], seed.read()) == (Status.BAD_SLOT, OTHER)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_store_finds_its_key_though_a_restart_left_it_unnamed(device, hash_core, scheme):
    store(device, scheme, 0)
    hash_core.model.write_word(regmap.KEY_NAME.offset, 0)
    restarted = Device(device.library, hash_core)
    assert use(restarted, scheme, store(restarted, scheme, 0)) == expected(device, scheme)
    hash_core.model.write_word(regmap.KEY_NAME.offset, 0)
    assert store(restarted, scheme, 0, OTHER) == Status.BAD_SLOT
    assert use(restarted, scheme, keyed(restarted, scheme, "open", 0)) == expected(device, scheme)


def test_a_public_key_is_given_while_a_job_has_the_core(device, library):
    key, job = store(device, "ed25519", 0), library.new("job")
    assert device.call("ed25519_sign_start", job, library.new(64), key, b"", 0, NULL) == Status.OK
    assert device.output("ed25519_public_key", 32, key) == ref.ed25519_public(SEED)
    assert library.call("finish", job) == Status.OK


@pytest.mark.parametrize(
    ("scheme", "load"),
    [("x25519", Command.LOAD_EXCHANGE_KEY), ("ed25519", Command.LOAD_SIGNING_KEY)],
)
def test_a_reset_before_the_load_does_not_pass_off_the_zero_key(device, hash_core, scheme, load):
    hash_core.reset_before(load)
    assert store(device, scheme, 0) == Status.FAULT
    assert not full_slots(hash_core)
    zero = bytes(32)
    assert use(device, scheme, store(device, scheme, 0, zero)) == expected(device, scheme, zero)


def test_an_erasure_that_meets_another_slot_is_a_fault(device, hash_core):
    store(device, "ed25519", 1)
    other = store(device, "ed25519", 0)
    lose_once(hash_core, regmap.KEY_OPTIONS, None)
    assert device.call("erase_slot", 1) == Status.FAULT
    assert full_slots(hash_core) == {1}
    assert device.output("ed25519_public_key", 32, other) == Status.BAD_SLOT


def test_after_an_opening_that_fails_the_old_object_lasts_as_long_as_its_key(device, hash_core):
    key = store(device, "ed25519", 0)
    lose_once(hash_core, regmap.COMMAND, None)
    assert keyed(device, "ed25519", "open", 0) == Status.FAULT
    assert use(device, "ed25519", key) == expected(device, "ed25519")
    hash_core.reset_before(Command.KEY_PUBLIC)
    assert keyed(device, "ed25519", "open", 0) == Status.FAULT
    assert device.output("ed25519_public_key", 32, key) == Status.BAD_SLOT
