"""Fixes how long each instruction lasts, so that no path through the program meets a hazard."""

from collections import Counter, defaultdict

from .flow import Listing, Place
from .hazards import Hazards, Spacing
from .isa import PRODUCTS, Instruction

Path = tuple[Instruction, ...]
SETTLING_ROUNDS = 4
MUCH_HOTTER = 16


def pace(
    listing: Listing, places: list[Place], hazards: Hazards, heat: Counter[Instruction]
) -> None:
    """Set `cycles` throughout. `heat` says how often each instruction runs.

    A hazard bounds the total of the cycles along a path. The last instruction of the path does
    the waiting, so that iterations overlap; but a loop doesn't pay for its much colder entry.
    """
    duties: dict[Instruction, list[tuple[Path, Spacing]]] = defaultdict(list)
    for path, spacing in _constraints(listing, places, hazards):
        warm = MUCH_HOTTER * min(heat[step] for step in path)
        duties[next(step for step in reversed(path) if heat[step] <= warm)].append((path, spacing))

    floors = {
        step: hazards.round_up(max(step.cycles, hazards.issue_cycles(step)))
        for step in listing.instructions
    }
    for step in listing.instructions:
        step.cycles = floors[step]
    hottest_first = sorted(listing.instructions, key=lambda step: -heat[step])
    for _ in range(SETTLING_ROUNDS):
        for step in hottest_first:
            step.cycles = floors[step]
            _lengthen(step, duties[step], hazards)
    # Waits only grow from here on, so this ends, and with every constraint met.
    while sum(_lengthen(step, duties[step], hazards) for step in hottest_first):
        pass


def _lengthen(step: Instruction, duties: list[tuple[Path, Spacing]], hazards: Hazards) -> bool:
    before = step.cycles
    while not all(spacing.allows(sum(s.cycles for s in path)) for path, spacing in duties):
        step.cycles = hazards.round_up(step.cycles + 1)
    return step.cycles != before


def _constraints(
    listing: Listing, places: list[Place], hazards: Hazards
) -> list[tuple[Path, Spacing]]:
    found: dict[tuple[Path, Instruction], Spacing] = {}
    for origin in places:
        first = listing.instructions[origin.address]
        # Each entry: a place, the path to it, the least time to it, when the multiplier is free.
        frontier: list[tuple[Place, Path, int, int]] = [(origin, (), 0, 0)]
        while frontier:
            place, path, time, multiplier_free = frontier.pop()
            step = listing.instructions[place.address]
            if path:
                spacing = hazards.spacing(first, step)
                if spacing.forbidden >> time:
                    found[path, step] = spacing
            if step.opcode in PRODUCTS:
                time = max(time, multiplier_free)
                multiplier_free = time + hazards.period(step)
            time += hazards.issue_cycles(step)
            if time < hazards.reach(first):
                onward = listing.successors(place)
                frontier += [(p, (*path, step), time, multiplier_free) for p in onward]
    return [(path, spacing) for (path, _), spacing in found.items()]
