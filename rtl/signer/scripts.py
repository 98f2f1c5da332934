"""What the signer does around the engine's run, for each command.

Software can read the engine's result and the public stream's chain, and nothing else. So the key,
the scalar, the prefix and the nonce go only to the secret stream, the store and the mailbox.
"""

from octacurve.spec.commands import TWINS, Command
from octacurve.spec.regmap import SCALAR, SCALAR_MASK, Code, mailbox_index

from ..commands.signing import DIGEST, Secret, Secrets
from ..sha512.absorber import PUBLIC, SECRET
from .slots import Mark
from .steps import (
    DOMAIN,
    INITIAL_VALUE,
    MESSAGE,
    RESULT,
    VARIANT,
    ZEROS,
    End,
    Fields,
    Need,
    When,
    chain,
    compare,
    feed_zero,
    mailbox,
    move,
    pad,
    stored,
    streams,
)
from .store import Place

Script = list[Fields]

RELEASE, AWAIT, END = {"releases": 1}, {"awaits": 1}, {"ends": 1}
WIPE = RELEASE | END | {"scrubs": 1}
ENGINE_ALONE = [RELEASE | END]


def _only_if(need: Need, step: Fields) -> Script:
    """The need is checked twice, so that no one flip gets past."""
    return [{"needs": need}, step | {"needs": need}]


def _domain(*which: int) -> Script:
    """dom2 of RFC 8032, which plain Ed25519 leaves out."""
    return [
        move(DOMAIN, streams(*which), when=When.WITH_DOMAIN),
        move(VARIANT, streams(*which), when=When.WITH_DOMAIN),
        move(MESSAGE, streams(*which), when=When.WITH_CONTEXT),
        {"needs": Need.WHOLE_CONTEXT},
    ]


def _begin_signature(*which: int) -> Script:
    """A hedged nonce is H(0, hedge, dom2, zeros, prefix, zeros, M), where zeros end a block.

    The hedge has a fixed length, so software can't make one variant's input look like another's.
    """
    hedged = {"when": When.HEDGED}
    return [
        *(move(INITIAL_VALUE, chain(stream)) for stream in which),
        feed_zero() | hedged,
        move(stored(Place.NEW_KEY), streams(SECRET)) | hedged,
        *_domain(*which),
        feed_zero(to_end_of_block=True) | hedged,
        move(stored(Place.PREFIX), streams(SECRET)),
        feed_zero(to_end_of_block=True) | hedged,
    ]


_HASH_RESUME = [
    RELEASE,
    move(MESSAGE, streams(PUBLIC), closes=1, may_pause=1),
    pad(PUBLIC),
    END,
]

_HASH_SEED = [
    move(INITIAL_VALUE, chain(SECRET)),
    move(stored(Place.KEY), streams(SECRET)),
    pad(SECRET),
]


class _Writer:
    """The scripts that use a slot. In a `masked` core, each first gives its key a new mask."""

    def __init__(self, *, masked: bool) -> None:
        self._masked = masked
        self._nonce, self._scalar = Secrets.of(masked=masked)

    def load(self, scheme: Mark) -> Script:
        """By way of the chain, since the store has one address a step."""
        return [
            *_only_if(Need.VACANT_SLOT, move(stored(Place.NEW_KEY), chain(SECRET), wide=0)),
            move(chain(SECRET), stored(Place.KEY), wide=0, refreshes=self._masked),
            WIPE | {"mark": scheme},
        ]

    def key_exchange(self) -> Script:
        return [
            {"needs": Need.EXCHANGE_KEY},
            *self._refresh(Place.KEY, wide=False),
            *self._as_scalar(Place.KEY),
            RELEASE | END,
        ]

    def key_public(self) -> Script:
        """Nothing else could notice a wrong prefix, and a short one gives the key away."""
        return [
            {"needs": Need.SEED},
            *self._refresh(Place.KEY, wide=False),
            *_HASH_SEED,
            move(chain(SECRET), stored(Place.SCALAR), clamps=1),
            *_HASH_SEED,
            move(chain(SECRET), chain(SECRET), clamps=1),
            compare(chain(SECRET), stored(Place.SCALAR)),
            {"needs": Need.SAME_DIGEST},
            *self._as_scalar(Place.SCALAR),
            RELEASE,
            AWAIT,
            move(RESULT, stored(Place.PUBLIC_KEY)),
            END | {"mark": Mark.DERIVED},
        ]

    def key_confirm(self) -> Script:
        return [
            {"needs": Need.DERIVED_SEED},
            move(stored(Place.SCALAR), mailbox(SCALAR)),
            RELEASE | END,
        ]

    def sign_begin(self) -> Script:
        """The nonce is stored only with its R. With an older R, it would sign two challenges."""
        return [
            {"needs": Need.DERIVED_SEED},
            *self._refresh(Place.SCALAR, wide=True),
            *_begin_signature(SECRET),
            move(MESSAGE, streams(SECRET), closes=1),
            pad(SECRET),
            *self._to_engine(chain(SECRET), self._nonce, wide=True),
            RELEASE,
            AWAIT,
            move(RESULT, stored(Place.COMMITMENT)),
            move(chain(SECRET), stored(Place.NONCE)),
            END,
        ]

    def sign_end(self) -> Script:
        """Every byte from software goes to both streams, and S needs the nonce to come again."""
        return [
            {"needs": Need.DERIVED_SEED},
            *_begin_signature(PUBLIC, SECRET),
            move(stored(Place.COMMITMENT), streams(PUBLIC)),
            move(stored(Place.PUBLIC_KEY), streams(PUBLIC)),
            move(MESSAGE, streams(PUBLIC, SECRET), closes=1),
            pad(PUBLIC, SECRET),
            *self._to_engine(stored(Place.SCALAR), self._scalar, wide=False),
            *self._to_engine(stored(Place.NONCE), self._nonce, wide=True),
            compare(chain(SECRET), stored(Place.NONCE)),
            move(chain(PUBLIC), mailbox(DIGEST[0])),
            *_only_if(Need.ALL_EQUAL, RELEASE),
            move(INITIAL_VALUE, chain(PUBLIC)),  # a faulty S and its challenge would give the key
            END,
        ]

    def sign_confirm(self) -> Script:
        """Software may choose this challenge: the engine only compares the S that it gives."""
        return [
            {"needs": Need.DERIVED_SEED},
            move(INITIAL_VALUE, chain(PUBLIC)),
            move(stored(Place.SCALAR), mailbox(self._scalar.value[0])),
            *_domain(PUBLIC),
            move(MESSAGE, streams(PUBLIC), closes=1),
            pad(PUBLIC),
            move(chain(PUBLIC), mailbox(DIGEST[0])),
            RELEASE | END,
        ]

    def _refresh(self, place: Place, *, wide: bool) -> Script:
        """Each word changes at once, so an abort spoils no key. The chain has no parity, so the
        copy in it is checked against the key before, and against a backup after."""
        key, copy, backup = stored(place), chain(SECRET), stored(Place.NONCE)
        check = {"needs": Need.SAME_DIGEST}
        steps = [
            move(key, copy, wide=wide),
            move(copy, backup, wide=wide),
            compare(copy, key, wide=wide),
            move(copy, key, wide=wide, refreshes=1) | check,
            compare(copy, key, wide=wide),
            compare(copy, backup, wide=wide),
            check,
        ]
        return steps if self._masked else []

    def _as_scalar(self, place: Place) -> Script:
        """Software must not choose the mask, with which it could add what it likes to the key."""
        key = move(stored(place), mailbox(SCALAR), clamps=1)
        if self._masked:
            return [key | {"mask": mailbox_index(SCALAR_MASK)}]
        return [key, move(ZEROS, mailbox(SCALAR_MASK))]

    def _to_engine(self, source: End, secret: Secret, *, wide: bool) -> Script:
        value, mask = secret
        first = move(source, mailbox(value[0]), wide=wide)
        if not mask:
            return [first]
        top = move(ZEROS, mailbox(value[-1]), mask=mask[-1])
        return [first | {"mask": mask[0], "carries": 1}, top]


def write_scripts(*, masked: bool) -> dict[Code, Script]:
    writer = _Writer(masked=masked)
    scripts: dict[Code, Script] = {
        Command.WIPE: [WIPE],
        Command.HASH: [move(INITIAL_VALUE, chain(PUBLIC)), *_HASH_RESUME],
        Command.HASH_RESUME: _HASH_RESUME,
        Command.LOAD_EXCHANGE_KEY: writer.load(Mark.EXCHANGES),
        Command.LOAD_SIGNING_KEY: writer.load(Mark.SIGNS),
        Command.ERASE_KEY: _only_if(Need.UNPINNED_SLOT, WIPE | {"mark": Mark.EMPTY}),
    }
    # Each of these would handle a key without the countermeasures, and so refuses a guarded one.
    unprotected = {
        Command.KEY_EXCHANGE: writer.key_exchange(),
        Command.KEY_EXCHANGE_PUBLIC: writer.key_exchange(),
        Command.KEY_PUBLIC: writer.key_public(),
        Command.KEY_CONFIRM: writer.key_confirm(),
        Command.SIGN_BEGIN: writer.sign_begin(),
        Command.SIGN_END: writer.sign_end(),
        Command.SIGN_CONFIRM: writer.sign_confirm(),
    }
    for plain, steps in unprotected.items():
        scripts[plain] = [{"needs": Need.UNGUARDED_KEY}, *steps]
    scripts |= {TWINS[plain]: steps for plain, steps in unprotected.items() if plain in TWINS}
    return scripts | {Command.KEY_EXCHANGE_CONFIRM: writer.key_exchange()}
