"""What to build instead of a design that does not fit its chip."""

from octacurve.spec.build import PROFILES, Build
from octacurve.spec.curves import CURVE448, MOTE_CURVES


def what_would_fit(build: Build, largest: str) -> str:
    """A board holds the `largest` profile for 25519, without the hash option."""
    is_larger = build.profile.digits > PROFILES[largest].digits
    needs_25519 = build.curve in MOTE_CURVES and PROFILES[largest].is_narrow
    changes = {
        f"--profile {largest}": is_larger,
        "--curve 25519": build.curve == CURVE448 or needs_25519,
        "no --masked": build.masked,
        "no --hash": build.with_hash,
    }
    options = " and ".join(filter(changes.get, changes))
    usable = [p for p in PROFILES.values() if not (p.is_narrow and build.curve in MOTE_CURVES)]
    smaller = [each for each in usable if each.digits < build.profile.digits]
    if smaller and not is_larger:
        next_down = max(smaller, key=lambda each: each.digits).name
        options = ", or ".join(filter(None, [options, f"--profile {next_down}"]))
    return ", or ".join(filter(None, [options, "a board with a larger chip"]))
