"""The simulated core with its key slots at the caller's disposal, as a board has them."""

from octacurve.errors import RequestError
from octacurve.protocol.messages import prehash, whole
from octacurve.protocol.requests import (
    BAD_SLOT,
    NEEDS_PROTECTION,
    Answer,
    Control,
    Exchange,
    ExchangePublic,
    Public,
    Request,
    Sign,
    SlotAction,
    Store,
)
from octacurve.spec.commands import Command
from octacurve.spec.curves import CURVE25519
from octacurve.spec.regmap import KEY, KEY_LOCK, KEY_STATUS, POINT

from .hash_registers import pack
from .hash_target import HashOptionTarget


class SlotTarget(HashOptionTarget):
    """A request without a slot leaves the slots alone."""

    def run(self, request: Request) -> Answer:
        if (slot := request.slot) is None:
            return super().run(request)
        self._cycles = 0
        self._registers.select(slot)
        match request:
            case Control(action):
                result = self._control(slot, action)
            case Store():
                result = self._store(slot, request)
            case Public() | ExchangePublic():
                result = self._open(slot, signs=isinstance(request, Public))
            case Exchange(public, u):
                _require(self._open(slot, signs=False) == public)
                result = self._compute(CURVE25519, Command.KEY_EXCHANGE, {POINT: u}).result
            case Sign(public):
                _require(self._open(slot, signs=True) == public)
                message = request.message
                body = prehash(CURVE25519, message) if request.prehash else whole(message)
                result = self._sign_in(slot, request, public, body)
            case _:
                raise RequestError("that request takes no slot")
        return Answer(result, self._cycles)

    def _control(self, slot: int, action: SlotAction) -> bytes:
        marks = self._marks(slot)
        is_full = bool(marks & {"exchanges", "signs"})
        erases = action in (SlotAction.DISABLE, SlotAction.ERASE)
        _require(is_full or action not in (SlotAction.LOCK, SlotAction.PIN))
        _require(not is_full or action is not SlotAction.SEAL)
        _require(not erases or "pinned" not in marks)
        if action not in (SlotAction.INSPECT, SlotAction.ERASE):
            pins = action is SlotAction.PIN
            self._registers.write(KEY_LOCK, pack(KEY_LOCK, lock=1, pin=pins) << slot)
        if erases:
            self._run_once(CURVE25519, Command.ERASE_KEY, {})
        marks = self._marks(slot)
        content = 2 if "signs" in marks else int("exchanges" in marks)
        flags = "locked", "pinned", "from_port", "guarded"
        return bytes([content, *(name in marks for name in flags)])

    def _store(self, slot: int, request: Store) -> bytes:
        """Storing a slot's own key again succeeds."""
        secret, signs = request.secret, request.signs
        if request.guarded and not self._protect:
            raise RequestError(NEEDS_PROTECTION)
        if not self._marks(slot):
            self._registers.select(slot, guard=request.guarded)
            load = Command.LOAD_SIGNING_KEY if signs else Command.LOAD_EXCHANGE_KEY
            self._run_once(CURVE25519, load, {KEY: secret})
        _require("guarded" in self._marks(slot) or not request.guarded)
        public = self._open(slot, signs=signs)
        _require(public == super().run((Public if signs else ExchangePublic)(secret)).result)
        return public

    def _open(self, slot: int, *, signs: bool) -> bytes:
        _require(("signs" if signs else "exchanges") in self._marks(slot))
        if signs:
            return self._signers_public_key()
        return self._compute(CURVE25519, Command.KEY_EXCHANGE_PUBLIC, {}).result

    def _marks(self, slot: int) -> set[str]:
        self._registers.read(KEY_STATUS)  # a lock shows from the second read on
        names = (field.name for field in KEY_STATUS.fields)
        return {name for name in names if self._registers.field(KEY_STATUS, name) >> slot & 1}


def _require(condition: bool) -> None:
    if not condition:
        raise RequestError(BAD_SLOT)
