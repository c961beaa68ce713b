"""Whether two figures have the same value, whatever they are about."""

from decimal import Decimal
from typing import Literal

from bot.check.mention import FigureMention, Hedge
from bot.check.vocabulary import cue
from bot.check.weekdays import WEEK, days_of
from bot.language.figures import Figure, convert, dimension
from bot.language.normalise import has_han
from bot.language.numerals import last_place

Agreement = Literal["stated", "rounded"]

_COUNT_FAMILIES = (("人", "位", "名", "座", "口"), ("款", "种"), ("课时", "节", "次"), ("期",), ("晚",))
_SAME_IN_SPEECH = ({"度", "°C"}, {"度", "kWh"}, {"分", "积分"}, {"分", "min"}, {"楼", "层"}, {"匹", "hp"})
# A unit, the cue that completes it, and what it then is.
_COMPLETED = {
    "km": ("per_hour", "km/h"),
    "mi": ("per_hour", "mph"),
    "m³": ("per_hour", "m³/h"),
    "L": ("per_minute", "L/min"),
    "month": ("instalments", "期"),
}
_HALF_DAY = 720
# How far a marked rounding may be from the truth, as a share of it.
_CLOSE, _ROUNDED, _BOUND, _CONVERTED = Decimal("0.05"), Decimal("0.1"), Decimal("0.2"), Decimal("0.01")


def in_units_of(claim: FigureMention, fact: FigureMention, value: Decimal) -> Decimal | None:
    """A value of the fact, in the claim's unit. None if the two measure different things."""
    wanted, given = _unit_beside(claim, fact), _unit_beside(fact, claim)
    if not (wanted and given):
        if claim.dimension and fact.dimension and claim.dimension != fact.dimension:
            return None
        return value if not wanted or _may_have_unit(fact, wanted) else None
    if dimension(wanted) == dimension(given) == "count":
        return value if _count_alike(wanted, given) else None
    if {wanted, given} in _SAME_IN_SPEECH:
        return value
    if {wanted, given} == {"折", "%"}:
        return _as_discount(claim, fact, value)
    return convert(value, given, wanted)


def _unit_beside(mention: FigureMention, other: FigureMention) -> str:
    """Its unit, completed by its label if the other figure calls for that: 时速80公里 is 80 km/h."""
    unit = mention.figure.unit
    if unit not in _COMPLETED:
        return unit
    label, whole = _COMPLETED[unit]
    if dimension(whole) != dimension(other.figure.unit):
        return unit
    words = f"{mention.sentence} {mention.quote.lower()}" if label == "instalments" else mention.near
    return whole if cue(label).within(words) and not mention.attributes else unit


def _count_alike(one: str, other: str) -> bool:
    """3台 may be 3件 or 3个, but 6座 is not 6款."""
    return "个" in (one, other) or all((one in family) == (other in family) for family in _COUNT_FAMILIES)


def _may_have_unit(bare: FigureMention, unit: str) -> bool:
    source = bare.source
    if dimension(unit) == "money" and unit != "CNY" and has_han(bare.quote):
        return False
    unlabelled = source is None or source.kind in ("tool", "product", "table")
    return (
        unlabelled or bool(bare.dimension) or dimension(unit) in ("count", "label", "points", "money", "age")
    )


def _as_discount(claim: FigureMention, fact: FigureMention, value: Decimal) -> Decimal:
    """九折 is 10% off, or 90% of the price."""
    percentage = claim if claim.figure.unit == "%" else fact
    is_off = cue("reduction").within(percentage.clause)
    if percentage is claim:
        return 100 - value * 10 if is_off else value * 10
    return (100 - value if is_off else value) / 10


def compare(
    claim: FigureMention, claimed: Decimal, true: Decimal, *, converted: bool = False
) -> Agreement | None:
    if claimed == true:
        return "stated"
    if claimed <= 0 or true <= 0:
        return None
    if claim.figure.loose and claim.figure.high is not None:
        return "rounded" if claimed < true < claim.figure.high else None
    gap = abs(claimed - true)
    if gap > true * _BOUND:
        return None
    place = last_place(claimed)
    if converted and gap <= place / 2 and gap <= true * _CONVERTED:
        return "rounded"
    hedge: Hedge = "under" if claim.hedge == "within" and claim.dimension == "money" else claim.hedge
    if hedge == "about":
        close = (gap < place and gap <= true * _CLOSE) or (gap <= place / 2 and gap <= true * _ROUNDED)
        return "rounded" if close else None
    on_its_side = (hedge == "over" and true > claimed) or (hedge == "under" and true < claimed)
    is_near = gap <= true * _ROUNDED if converted else gap < place
    return "rounded" if on_its_side and is_near else None


def same_moment_or_contact(claim: Figure, fact: Figure) -> bool:
    """For every pair but two quantities."""
    kinds = (claim.kind, fact.kind)
    if kinds == ("date", "date"):
        return all(mine in ("?", theirs) for mine, theirs in zip(*_date_parts(claim, fact), strict=True))
    if kinds == ("time", "time"):
        return bool(_readings(claim, spoken=True) & _readings(fact, spoken=":" not in fact.text))
    if kinds == ("weekday", "weekday"):
        return days_of(claim) <= days_of(fact) or days_of(claim) == WEEK - days_of(fact)
    if kinds in (("link", "link"), ("link", "email")):
        return claim.key in (fact.key, fact.key.rpartition("@")[2].partition("/")[0])
    if "date" in kinds and "quantity" in kinds:
        return _is_part_of_date(claim, fact)
    return {*kinds} <= {"phone", "email", "quantity"} and (claim.key or claim.text) == (fact.key or fact.text)


def _date_parts(*dates: Figure) -> list[list[str]]:
    return [date.key.split("-") for date in dates]


def _is_part_of_date(claim: Figure, fact: Figure) -> bool:
    """A bare 2014, or the 31号 of a date."""
    if claim.kind == "date":
        return claim.key == f"{fact.text}-?-?"
    year, _, day = fact.key.split("-")
    return claim.text == year or (claim.text[-1] in "号日" and day != "?" and claim.value == int(day))


def _readings(time: Figure, *, spoken: bool) -> set[Decimal]:
    """四点 may be in the afternoon. A document's 9:00 is in the morning, and its 5:30 is either."""
    minutes = time.value or Decimal(0)
    either = time.loose and (spoken or minutes < _HALF_DAY / 2)
    return {minutes % (2 * _HALF_DAY), (minutes + _HALF_DAY * either) % (2 * _HALF_DAY)}
