"""The family of chips that is being elaborated for."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

family = ContextVar("family", default="generic")
shuns_lut_ram = ContextVar("shuns_lut_ram", default=False)


@contextmanager
def mapped_for(name: str, *, shun_lut_ram: bool = False) -> Iterator[None]:
    """Whatever is elaborated meanwhile suits that family, so no block need pass it down.

    With `shun_lut_ram`, it also suits those of the family's chips that have none.
    """
    tokens = family.set(name), shuns_lut_ram.set(shun_lut_ram)
    try:
        yield
    finally:
        family.reset(tokens[0])
        shuns_lut_ram.reset(tokens[1])


def has_lut_ram() -> bool:
    return family.get() not in ("ice40", "asic")
