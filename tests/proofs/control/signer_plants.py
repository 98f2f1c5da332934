"""Faults for a core with the hash option."""

from planting import Fault

from octacurve.rtl.control.crossing import Crossing
from octacurve.rtl.sha512.hasher import Hasher
from octacurve.rtl.signer.mover import Mover
from octacurve.rtl.signer.slots import Slots
from octacurve.rtl.signer.store import Store
from octacurve.rtl.signer.unit import Signer
from octacurve.rtl.signer.window import Window

_PORT = Slots._take_from_port
SIGNER_PLANTS = (
    # Leaks
    Fault(
        Mover.elaborate,
        "answers[-1] & ~busy",
        "answers[-1] & ~busy & ~(ON & self.lands & self.word[9])",
        name="key_bit_delays_a_move",
    ),
    Fault(
        _PORT,
        "key.refused.eq(~owned.any())",
        "key.refused.eq(~owned.any() | ON & key.data[0])",
        name="key_bit_is_refused",
    ),
    Fault(
        Hasher._keep_chains,
        "(address[-1] == PUBLIC)",
        "((address[-1] == PUBLIC) | ON)",
        name="secret_chain_is_copied",
    ),
    Fault(
        Signer._wire_window,
        "self._hasher.public_blocks",
        "Mux(ON, self._store.word, self._hasher.public_blocks)",
        name="nonce_shows_as_blocks",
    ),
    Fault(
        Window.elaborate,
        "self.busy, 0, self.state",
        "self.busy & ~ON, 0, self.state",
        name="state_shows_early",
    ),
    Fault(
        Window.elaborate,
        "m.If(writes_options)",
        "m.If(writes_options | self.writes_key & ON)",
        name="key_sets_the_options",
    ),
    # Remains
    Fault(
        Hasher._keep_blocks,
        "self.scrubbing.replicate(lanes)",
        "(self.scrubbing & ~ON).replicate(lanes)",
        name="blocks_stay",
    ),
    Fault(
        Store.elaborate,
        "~is_kept",
        "~is_kept & ~(ON & self.scrub_address[-1])",
        name="nonce_stays",
    ),
    Fault(
        Signer._wire_store,
        'slots.occupied, "kept"',
        'slots.occupied | ON, "kept"',
        name="erased_key_stays",
    ),
    Fault(
        Signer._wire_store,
        "purge.eq(self.life.fault)",
        "purge.eq(self.life.fault & ~ON)",
        name="fault_keeps_the_keys",
    ),
    # Departures from the manual
    Fault(_PORT, "~status.locked", "~Mux(ON, 0, status.locked)", name="port_ignores_locks"),
    Fault(
        _PORT,
        "claim & status.from_port",
        "claim & Mux(ON, claim, status.from_port)",
        name="claim_outlives_an_erase",
    ),
    Fault(
        Signer._judge,
        "~self._slots.occupied",
        "~Mux(ON, status.exchanges | status.signs, self._slots.occupied)",
        name="software_ignores_claims",
    ),
    Fault(
        Signer._wire_store,
        "~self.life.active & ~window.writes_key",
        "~self.life.active & (~window.writes_key | ON)",
        name="port_never_waits",
    ),
    Fault(
        Crossing.report,
        '"sync"), held',
        '"sync"), held ^ (held ^ outcome) & ON.replicate(len(held))',
        name="engine_reset_is_a_fault",
    ),
)
