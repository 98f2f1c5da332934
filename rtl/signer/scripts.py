"""What the signer does around the engine's run, for each command.

Software can read the engine's result and the public stream's chain, and nothing else. So the key,
the scalar, the prefix and the nonce go only to the secret stream, the store and the mailbox.
"""

from octacurve.spec.commands import TWINS, Command
from octacurve.spec.regmap import SCALAR, Code

from ..commands.signing import DIGEST, SECOND_DIGEST, SECRET_SCALAR
from ..sha512.absorber import PUBLIC, SECRET
from .slots import Mark
from .steps import (
    DOMAIN,
    INITIAL_VALUE,
    MESSAGE,
    RESULT,
    VARIANT,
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
        {"needs": Need.DERIVED_SEED},
        *(move(INITIAL_VALUE, chain(stream)) for stream in which),
        feed_zero() | hedged,
        move(stored(Place.NEW_KEY), streams(SECRET)) | hedged,
        *_domain(*which),
        feed_zero(to_end_of_block=True) | hedged,
        move(stored(Place.PREFIX), streams(SECRET)),
        feed_zero(to_end_of_block=True) | hedged,
    ]


def _load(scheme: Mark) -> Script:
    return [
        {"needs": Need.VACANT_SLOT},
        move(stored(Place.NEW_KEY), chain(SECRET), wide=0),  # the store has one address a step
        move(chain(SECRET), stored(Place.KEY), wide=0),
        WIPE | {"mark": scheme},
    ]


_HASH_RESUME = [
    RELEASE,
    move(MESSAGE, streams(PUBLIC), closes=1, may_pause=1),
    pad(PUBLIC),
    END,
]

_KEY_EXCHANGE: Script = [
    {"needs": Need.EXCHANGE_KEY},
    move(stored(Place.KEY), mailbox(SCALAR)),
    RELEASE | END,
]

_HASH_SEED = [
    move(INITIAL_VALUE, chain(SECRET)),
    move(stored(Place.KEY), streams(SECRET)),
    pad(SECRET),
]

# Nothing else could notice a wrong prefix, and one that is cut short gives the key away.
_KEY_PUBLIC = [
    {"needs": Need.SEED},
    *_HASH_SEED,
    move(chain(SECRET), stored(Place.SCALAR), clamps=1),
    *_HASH_SEED,
    move(chain(SECRET), chain(SECRET), clamps=1),
    compare(chain(SECRET), stored(Place.SCALAR)),
    {"needs": Need.SAME_DIGEST},
    move(stored(Place.SCALAR), mailbox(SCALAR)),
    RELEASE,
    AWAIT,
    move(RESULT, stored(Place.PUBLIC_KEY)),
    END | {"mark": Mark.DERIVED},
]

_KEY_CONFIRM = [
    {"needs": Need.DERIVED_SEED},
    move(stored(Place.SCALAR), mailbox(SCALAR)),
    RELEASE | END,
]

# The nonce is stored only with its own R. With an older R, it would sign under two challenges.
_SIGN_BEGIN = [
    *_begin_signature(SECRET),
    move(MESSAGE, streams(SECRET), closes=1),
    pad(SECRET),
    move(chain(SECRET), mailbox(DIGEST[0])),
    RELEASE,
    AWAIT,
    move(RESULT, stored(Place.COMMITMENT)),
    move(chain(SECRET), stored(Place.NONCE)),
    END,
]

# Every byte from software goes to both streams, and S is computed only if the nonce comes again.
_SIGN_END = [
    *_begin_signature(PUBLIC, SECRET),
    move(stored(Place.COMMITMENT), streams(PUBLIC)),
    move(stored(Place.PUBLIC_KEY), streams(PUBLIC)),
    move(MESSAGE, streams(PUBLIC, SECRET), closes=1),
    pad(PUBLIC, SECRET),
    move(stored(Place.SCALAR), mailbox(SECRET_SCALAR)),
    move(stored(Place.NONCE), mailbox(SECOND_DIGEST[0]), wide=1),
    compare(chain(SECRET), stored(Place.NONCE)),
    move(chain(PUBLIC), mailbox(DIGEST[0])),
    {"needs": Need.ALL_EQUAL},
    RELEASE | {"needs": Need.ALL_EQUAL},  # twice, so that no one flip gets past
    move(INITIAL_VALUE, chain(PUBLIC)),  # a faulty S with its own challenge would give the key away
    END,
]

# Software may choose this challenge, since the engine only compares the S that it gives.
_SIGN_CONFIRM = [
    {"needs": Need.DERIVED_SEED},
    move(INITIAL_VALUE, chain(PUBLIC)),
    move(stored(Place.SCALAR), mailbox(SECRET_SCALAR)),
    *_domain(PUBLIC),
    move(MESSAGE, streams(PUBLIC), closes=1),
    pad(PUBLIC),
    move(chain(PUBLIC), mailbox(DIGEST[0])),
    RELEASE | END,
]

# Each of these would handle a key without the countermeasures, and so refuses a guarded one.
_UNPROTECTED: dict[Command, Script] = {
    Command.KEY_EXCHANGE: _KEY_EXCHANGE,
    Command.KEY_EXCHANGE_PUBLIC: _KEY_EXCHANGE,
    Command.KEY_PUBLIC: _KEY_PUBLIC,
    Command.KEY_CONFIRM: _KEY_CONFIRM,
    Command.SIGN_BEGIN: _SIGN_BEGIN,
    Command.SIGN_CONFIRM: _SIGN_CONFIRM,
}

ENGINE_ALONE = [RELEASE | END]
SCRIPTS: dict[Code, Script] = {
    Command.WIPE: [WIPE],
    Command.HASH: [move(INITIAL_VALUE, chain(PUBLIC)), *_HASH_RESUME],
    Command.HASH_RESUME: _HASH_RESUME,
    Command.LOAD_EXCHANGE_KEY: _load(Mark.EXCHANGES),
    Command.LOAD_SIGNING_KEY: _load(Mark.SIGNS),
    Command.ERASE_KEY: [{"needs": Need.UNPINNED_SLOT}, WIPE | {"mark": Mark.EMPTY}],
    Command.SIGN_END: _SIGN_END,
}
SCRIPTS |= {plain: [{"needs": Need.UNGUARDED_KEY}, *steps] for plain, steps in _UNPROTECTED.items()}
SCRIPTS |= {TWINS[plain]: steps for plain, steps in _UNPROTECTED.items() if plain in TWINS}
