"""Dates, weekdays and spans of time that follow from the evidence, the question and today's date."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from bot.check.customer import CustomerFigures
from bot.check.facts import EvidenceFacts
from bot.check.mention import FigureMention
from bot.check.outcome import Outcome
from bot.check.vocabulary import cue
from bot.language.figures import Figure, convert

_DAYS_FROM_TODAY = {"two_days_ago": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "in_two_days": 2}
_MOST = 12  # Starting days, and periods. More would only let a wrong date pass by chance.
_LONGEST_PERIOD = 36_500  # In days. Anything longer is no deadline, and may not fit a date.
_MONTHS = {"month": 1, "year": 12}
_LEAP_YEAR = 2000  # For dates with no year, when today's is unknown.
_MINUTES_A_DAY = 1440
_SHORTEST_MONTH = 28


@dataclass(frozen=True)
class DateReckoner:
    facts: EvidenceFacts
    customer: CustomerFigures
    shown: list[FigureMention]
    """The figures of the answer that have passed so far."""

    def weekday_of_date(self, claim: FigureMention) -> Outcome | None:
        """A weekday beside a date must be that date's, whatever else the evidence says of that weekday."""
        day = (
            self._day_of_weekday(claim) if claim.figure.kind == "weekday" and not claim.figure.high else None
        )
        if day is None:
            return None
        return (
            Outcome(True, "derived", day.isoformat())
            if day.isoweekday() == claim.value
            else Outcome(False, "weekday", day.isoformat())
        )

    def derived(self, claim: FigureMention) -> Outcome | None:
        figure = claim.figure
        if figure.kind == "time":
            return next(self._times(claim), None)
        if claim.dimension == "duration":
            return next(self._spans(claim), None)
        if figure.kind not in ("date", "weekday") and figure.unit != "号":
            return None
        return next((outcome for day, outcome in self._days(claim) if _is_day(figure, day)), None)

    @cached_property
    def _today(self) -> date | None:
        for fact in self.facts.of_dimension("date"):
            if "?" not in fact.figure.key and cue("today").starts(fact.sentence):
                return _nearest(fact.figure, None)
        return None

    def _day_of_weekday(self, claim: FigureMention) -> date | None:
        beside = [it for it in claim.neighbours if it.kind == "date" and _touches(it, claim.figure)]
        earlier = [it.figure for it in self.shown[-1:] if it.figure.kind == "date"]
        if not beside and earlier and cue("that_day").ends(claim.leading):
            beside = earlier
        if beside:
            return _nearest(beside[0], self._today) if self._today or beside[0].key[0] != "?" else None
        days = list(self._relative(claim.leading))
        return (
            days[0] if len(days) == 1 and claim.leading.rstrip().endswith(("是", "is", "(", "（")) else None
        )

    def _relative(self, words: str) -> Iterator[date]:
        for name, days in _DAYS_FROM_TODAY.items():
            if self._today and cue(name).within(words):
                yield self._today + timedelta(days)

    @cached_property
    def _starts(self) -> list[date]:
        """The customer's days. Only if they gave none does a period run from today."""
        today, customer = self._today, self.customer
        said = [*customer.own, *customer.guesses][-_MOST:]
        days = [_day_meant(it, today) for it in said if it.figure.kind == "date" or it.figure.unit == "号"]
        for mention in said if today else ():
            assert today is not None
            if mention.figure.kind == "weekday":
                this_week = today + timedelta(int(mention.value) - today.isoweekday())
                days += [this_week + timedelta(weeks=weeks) for weeks in _weeks_meant(mention)]
            elif mention.dimension == "duration" and cue("ago").starts(mention.trailing):
                days.append(_after(today, mention.figure, -1))
        days += self._relative(customer.question)
        records = [it for it in self.facts.of_dimension("date") if it.source and it.source.kind == "tool"]
        days += [_nearest(it.figure, today) for it in records]
        return list(dict.fromkeys(filter(None, days)))[:_MOST] or ([today] if today else [])

    @cached_property
    def _periods(self) -> list[FigureMention]:
        """Those that the answer has given, if it has given any."""
        given = [it for it in self.shown if it.dimension == "duration" or it.figure.unit == "晚"]
        theirs = [it for it in self.customer.own if it.dimension == "duration" or it.figure.unit == "晚"]
        return [*(given or self.facts.of_dimension("duration")), *theirs][:_MOST]

    def _days(self, claim: FigureMention) -> Iterator[tuple[date, Outcome]]:
        passed = [_nearest(it.figure, self._today) for it in self.shown[-_MOST:] if it.figure.kind == "date"]
        knows_weekdays = self._today is not None or claim.figure.kind != "weekday"
        for day in filter(
            None, [*self._starts, *self._relative(claim.sentence), *passed] if knows_weekdays else ()
        ):
            yield day, Outcome(True, "derived", day.isoformat())
        starts = [*self._starts, *(day for day in passed if day and day != self._today)]
        for start in starts if knows_weekdays else ():
            for fact in self.facts.mentions:  # 次月1日
                if cue("next_month").ends(fact.leading) and 0 < fact.value <= _SHORTEST_MONTH:
                    day = (start.replace(day=1) + timedelta(_SHORTEST_MONTH + 4)).replace(day=int(fact.value))
                    yield day, Outcome(True, "derived", fact.quote, (fact.source,) if fact.source else ())
            for period in self._periods:
                for day in _ends(start, period):
                    sources = (period.source,) if period.source else ()
                    yield (
                        day,
                        Outcome(True, "derived", f"{start.isoformat()} ± {period.figure.text}", sources),
                    )

    def _spans(self, claim: FigureMention) -> Iterator[Outcome]:
        """The days from one date in play to another, or what they leave of a period."""
        days = claim.figure.unit and convert(claim.value, claim.figure.unit, "day")
        if not days or claim.hedge == "within":
            return
        passed = (_nearest(it.figure, self._today) for it in self.shown[-_MOST:] if it.figure.kind == "date")
        dates = list(dict.fromkeys(filter(None, [self._today, *self._starts, *passed])))
        ends = [
            end
            for start in self._starts
            for period in self._periods
            if (end := _after(start, period.figure, 1))
        ]
        pairs = [(one, other) for one in dates for other in dates if one < other]
        pairs += [(self._today, end) for end in ends if self._today and self._today not in self._starts]
        for one, other in pairs:
            if abs((other - one).days) == days:
                yield Outcome(True, "derived", f"{other.isoformat()} - {one.isoformat()}")

    def _times(self, claim: FigureMention) -> Iterator[Outcome]:
        """So long before or after a time that the customer or the answer gave."""
        said = [*self.customer.own, *self.customer.guesses, *self.shown][-_MOST:]
        for time in (it for it in said if it.figure.kind == "time"):
            for period in self._periods:
                minutes = period.figure.unit in ("h", "min") and convert(
                    period.value, period.figure.unit, "min"
                )
                day = _MINUTES_A_DAY // 2 if claim.figure.loose or time.figure.loose else _MINUTES_A_DAY
                if minutes and any((time.value + it - claim.value) % day == 0 for it in (minutes, -minutes)):
                    yield Outcome(True, "derived", f"{time.figure.text} ± {period.figure.text}")


def _touches(one: Figure, other: Figure) -> bool:
    """As in 6月2日（星期二）, 5月25日是星期一 and Sunday, November 8."""
    return max(one.start - other.end, other.start - one.end) <= len(" is a ")


def _weeks_meant(weekday: FigureMention) -> tuple[int, ...]:
    for name, weeks in (("last_week", -1), ("next_week", 1), ("this_week", 0)):
        if cue(name).ends(weekday.leading):
            return (weeks,)
    return (0, 1, -1)


def _day_meant(mention: FigureMention, today: date | None) -> date | None:
    if today and cue("last_year").within(mention.clause):
        return _nearest(mention.figure, date(today.year - 1, 7, 2))
    return _nearest(mention.figure, today)


def _nearest(figure: Figure, today: date | None) -> date | None:
    """The date that the figure means, where it leaves out the year or the month."""
    year, month, day = figure.key.split("-") if figure.kind == "date" else ("?", "?", str(figure.value))
    if not day.isdigit() or (month == "?" and today is None):
        return None
    now = today or date(_LEAP_YEAR, 6, 30)
    years = [now.year + step for step in (0, -1, 1)] if year == "?" else [int(year)]
    months = [now.month] if month == "?" else [int(month)]
    dates = [date(y, m, int(day)) for y in years for m in months if 0 < int(day) <= monthrange(y, m)[1]]
    return min(dates, key=lambda it: abs(it - now), default=None)


def _is_day(figure: Figure, day: date) -> bool:
    if figure.kind == "weekday":
        return figure.high is None and figure.value == day.isoweekday()
    if figure.kind != "date":
        return figure.value == day.day
    parts = zip(figure.key.split("-"), (day.year, day.month, day.day), strict=True)
    return all(written == "?" or int(written) == true for written, true in parts)


def _ends(start: date, period: FigureMention) -> Iterator[date]:
    """A period in months or years, or one that counts its first day, may also end a day sooner."""
    if end := _after(start, period.figure, 1):
        yield end
        if period.figure.unit in _MONTHS or cue("first_day_counts").within(period.sentence):
            yield end - timedelta(1)
    if cue("in_advance").within(period.clause) and (before := _after(start, period.figure, -1)):
        yield before
    if period.figure.high and (
        latest := _after(start, Figure("", 0, 0, value=period.figure.high, unit=period.figure.unit), 1)
    ):
        yield latest


def _after(start: date, period: Figure, sign: int) -> date | None:
    value, unit = period.value, "day" if period.unit == "晚" else period.unit
    days = value if unit == "workday" else value and unit and convert(value, unit, "day")
    if not value or not days or days > _LONGEST_PERIOD or days % 1:
        return None
    if unit in _MONTHS and not value % 1:
        year, month = divmod(start.year * 12 + start.month - 1 + sign * int(value) * _MONTHS[unit], 12)
        return date(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))
    if unit != "workday":
        return start + timedelta(sign * int(days))
    weeks, rest = divmod(int(days) - 1, 5)
    day = start + timedelta(weeks=sign * weeks)
    for _ in range(rest + 1):
        day += timedelta(sign)
        while day.isoweekday() > 5:
            day += timedelta(sign)
    return day
