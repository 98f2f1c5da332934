"""The two block diagrams. Their layout is by eye, and their numbers are the `fast` build's."""

from octacurve.rtl.machine import TABLE_BANKS, Machine
from octacurve.spec.build import Build
from octacurve.spec.multiplier_plan import Plan

from .canvas import AMBER, BLUE, GREEN, GREY, Canvas


def draw_blocks() -> str:
    machine = Machine(Build().plan)
    canvas = Canvas("The blocks of the core", 800, 370)
    canvas.dashes((400, 10), (400, 360))
    canvas.text(200, 18, "The bus's clock")
    canvas.text(600, 18, "The engine's clock, which may be the same")

    canvas.box(15, 120, 90, 60, GREY, "Adaptor\nWishbone,\nAXI4-Lite, APB")
    canvas.box(135, 45, 100, 210, GREY, "Decoder\nregister map")
    canvas.box(270, 45, 100, 50, GREY, "Lifecycle\nrun, erase, wipe")
    canvas.box(345, 140, 110, 44, AMBER, "Mailbox\noperands")
    canvas.box(345, 211, 110, 44, AMBER, "Result")
    canvas.box(135, 295, 180, 60, GREEN, "Signer, with --hash\nSHA-512, key slots, scripts")
    canvas.arrow((105, 140), (135, 140))
    canvas.arrow((135, 160), (105, 160))
    canvas.arrow((235, 70), (270, 70))
    canvas.arrow((235, 155), (345, 155))
    canvas.arrow((345, 225), (235, 225))
    canvas.arrow((185, 255), (185, 295))
    canvas.arrow((270, 295), (270, 172), (345, 172))
    canvas.arrow((370, 255), (370, 325), (315, 325))
    canvas.text(60, 325, "Side port")
    canvas.arrow((92, 325), (135, 325))

    canvas.box(490, 45, 130, 50, BLUE, "Sequencer")
    canvas.box(665, 45, 120, 50, AMBER, f"Program ROM\n{machine.rom_words:,} words")
    canvas.box(
        490, 140, 130, 115, AMBER, f"Register file\n{machine.registers} elements,\nconstants"
    )
    canvas.box(665, 140, 120, 44, BLUE, "Multiplier")
    canvas.box(665, 211, 120, 44, BLUE, "Add/sub")
    canvas.box(490, 305, 130, 50, BLUE, "Selector\nflag and index")
    canvas.arrow((370, 62), (490, 62))
    canvas.arrow((490, 78), (370, 78))
    canvas.text(445, 52, "run")
    canvas.text(445, 88, "finished")
    canvas.arrow((665, 70), (620, 70))
    canvas.arrow((555, 95), (555, 140))
    canvas.text(562, 117, "instructions", "start")
    canvas.arrow((455, 162), (490, 162))
    canvas.arrow((490, 233), (455, 233))
    for y in (154, 225):
        canvas.arrow((620, y), (665, y))
        canvas.arrow((665, y + 16), (620, y + 16))
    canvas.arrow((535, 255), (535, 305))
    canvas.arrow((575, 305), (575, 255))
    canvas.text(528, 280, "a secret bit", "end")
    canvas.text(582, 280, "swap, negate, mask or pick", "start")
    return canvas.svg()


def draw_multiplier() -> str:
    plan = Build().plan
    assert isinstance(plan, Plan)
    canvas = Canvas("The multiplier of the fast profile", 800, 270)
    canvas.box(45, 20, 140, 50, GREY, f"Digit feed\n{plan.digits} digits a clock")
    for copy in reversed(range(1, plan.digits)):
        canvas.bar(45 + 3 * copy, 110 + 3 * copy, 140, 60, AMBER)
    canvas.box(45, 110, 140, 60, AMBER, f"Tables\n0·Y to 8·Y,\nin {TABLE_BANKS} banks")
    canvas.box(250, 110, 100, 60, BLUE, "Adder tree")
    canvas.box(385, 110, 140, 60, BLUE, f"Accumulator\n{plan.segments} skewed segments")
    canvas.box(590, 110, 80, 60, GREY, "Shadow")
    canvas.box(705, 110, 40, 60, BLUE, "+")
    canvas.box(385, 210, 140, 44, GREEN, f"Fold\noverflow times {plan.element.field.c}")
    for name, y in (("X", 45), ("Y", 140)):
        canvas.text(15, y, name)
        canvas.arrow((24, y), (45, y))
    canvas.arrow((115, 70), (115, 110))
    canvas.text(122, 90, "each digit picks a row", "start")
    canvas.arrow((185 + 3 * (plan.digits - 1), 140), (250, 140))
    canvas.text(222, 130, "rows")
    canvas.arrow((350, 140), (385, 140))
    canvas.arrow((490, 110), (490, 80), (420, 80), (420, 110))
    canvas.text(455, 68, f"shifted by {plan.step_bits} bits in each of {plan.steps} steps")
    canvas.arrow((525, 140), (590, 140))
    canvas.text(557, 130, "last step")
    canvas.arrow((670, 140), (705, 140))
    canvas.arrow((745, 140), (788, 140))
    canvas.text(767, 130, "X·Y")
    canvas.arrow((455, 170), (455, 210))
    canvas.text(462, 190, f"bits from {plan.element.field.bits} up", "start")
    canvas.arrow((385, 232), (300, 232), (300, 170))
    canvas.text(293, 215, f"re-enters {plan.lag} steps later", "end")
    canvas.arrow((525, 232), (725, 232), (725, 170))
    canvas.text(625, 244, f"the tail: the last {plan.lag} folds")
    return canvas.svg()
