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


def _begin_signature(*which: int) -> Script:
    """Start each stream with dom2 of RFC 8032, which plain Ed25519 leaves out."""
    return [
        {"needs": Need.DERIVED_SEED},
        *(move(INITIAL_VALUE, chain(stream)) for stream in which),
        move(DOMAIN, streams(*which), when=When.WITH_DOMAIN),
        move(VARIANT, streams(*which), when=When.WITH_DOMAIN),
        move(MESSAGE, streams(*which), when=When.WITH_CONTEXT),
        {"needs": Need.WHOLE_CONTEXT},
        move(stored(Place.PREFIX), streams(SECRET)),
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

_KEY_PUBLIC = [
    {"needs": Need.SEED},
    move(INITIAL_VALUE, chain(SECRET)),
    move(stored(Place.KEY), streams(SECRET)),
    pad(SECRET),
    move(chain(SECRET), stored(Place.SCALAR), clamps=1),
    move(stored(Place.SCALAR), mailbox(SCALAR)),
    RELEASE,
    AWAIT,
    move(RESULT, stored(Place.PUBLIC_KEY)),
    END | {"mark": Mark.DERIVED},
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

ENGINE_ALONE = [RELEASE | END]
SCRIPTS: dict[Code, Script] = {
    Command.WIPE: [WIPE],
    Command.HASH: [move(INITIAL_VALUE, chain(PUBLIC)), *_HASH_RESUME],
    Command.HASH_RESUME: _HASH_RESUME,
    Command.LOAD_EXCHANGE_KEY: _load(Mark.EXCHANGES),
    Command.LOAD_SIGNING_KEY: _load(Mark.SIGNS),
    Command.ERASE_KEY: [{"needs": Need.UNPINNED_SLOT}, WIPE | {"mark": Mark.EMPTY}],
    Command.KEY_EXCHANGE: _KEY_EXCHANGE,
    Command.KEY_EXCHANGE_PUBLIC: _KEY_EXCHANGE,
    Command.KEY_PUBLIC: _KEY_PUBLIC,
    Command.SIGN_BEGIN: _SIGN_BEGIN,
    Command.SIGN_END: _SIGN_END,
}
SCRIPTS |= {twin: SCRIPTS[plain] for plain, twin in TWINS.items() if plain in SCRIPTS}
