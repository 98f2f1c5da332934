"""Breaks the design on purpose, by editing the source of its functions."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from unittest import mock

from amaranth.hdl import Signal

from octacurve.rtl.component import Peripheral

_SWITCH = re.compile(r"\bON\b")


@dataclass(frozen=True)
class Fault:
    """In the source of `function`, `right` becomes `wrong`.

    `ON` in `wrong` is a flip-flop of the top module, `plant_NAME`, that keeps its value. So one
    costly model can hold many faults, each of them switched on by its own test.
    """

    function: Callable
    right: str
    wrong: str
    name: str = ""

    def __post_init__(self) -> None:
        """Checked here, a long test's fault fails the quick run's collection."""
        fits = inspect.getsource(self.function).count(self.right) == 1
        assert fits, f"{self} no longer fits the source"

    def __str__(self) -> str:
        return self.name or self.function.__name__


@contextmanager
def planted(*faults: Fault) -> Iterator[None]:
    by_function = defaultdict(list)
    for fault in faults:
        by_function[fault.function].append(fault)
    switched = (fault.name for fault in faults if _SWITCH.search(fault.wrong))
    switches = {name: Signal(name=f"plant_{name}", reset_less=True) for name in switched}
    elaborate = Peripheral.elaborate

    def with_switches(self, platform):
        m = elaborate(self, platform)
        m.d.sync += [switch.eq(switch) for switch in switches.values()]
        return m

    with ExitStack() as patches:
        patches.enter_context(mock.patch.object(Peripheral, "elaborate", with_switches))
        for function, own in by_function.items():
            patches.enter_context(mock.patch.dict(function.__globals__, switches=switches))
            # New code in the old function reaches the modules that imported it by name, too.
            patches.callback(setattr, function, "__code__", function.__code__)
            function.__code__ = _faulty_code(function, own)
        yield


def _faulty_code(function, faults):
    source = inspect.getsource(function)
    for fault in faults:
        assert source.count(fault.right) == 1, f"{fault} overlaps another fault"
        source = source.replace(fault.right, _SWITCH.sub(f"switches[{fault.name!r}]", fault.wrong))
    source = source[re.search(r"(?m)^ *def ", source).start() :]
    # A method is compiled in a class, for the sake of super().
    is_method, scope = source.startswith(" "), {}
    exec("class Owner:\n" * is_method + source, function.__globals__, scope)
    return (vars(scope["Owner"]) if is_method else scope)[function.__name__].__code__
