"""Why a hit was used or not, for `bot search` and the trace."""

from typing import NamedTuple

from bot.documents.decision import OFFER_FROM, Hit, Ranking

_MOST_REASONS = 3
_WORTH_NAMING = 0.3  # What a feature must add to the logarithm of the odds, or take from it.


class HitExplanation(NamedTuple):
    citation: str
    chance: float
    use: str
    reasons: dict[str, float]
    """The features that count most for it and against it."""

    def __str__(self) -> str:
        reasons = ", ".join(f"{name} {worth:+.1f}" for name, worth in self.reasons.items())
        return f"{self.chance:.2f} {self.citation}: {self.use}" + (f" ({reasons})" if reasons else "")


def explain(ranking: Ranking, hit: Hit, strictness: str) -> HitExplanation:
    ordered = sorted(ranking.model.reasons(hit.features, hit.is_faq).items(), key=lambda item: -item[1])
    reasons = [it for it in ordered[:_MOST_REASONS] + ordered[-_MOST_REASONS:] if abs(it[1]) >= _WORTH_NAMING]
    return HitExplanation(
        hit.source.citation,
        round(hit.chance, 3),
        _use(ranking, hit, strictness),
        {name: round(worth, 1) for name, worth in reasons},
    )


def _use(ranking: Ranking, hit: Hit, strictness: str) -> str:
    outcome, needed = ranking.outcome(strictness), ranking.needed(strictness)
    if outcome == "answer":
        is_quoted = hit in ranking.quoted
        return (
            f"answers, as {ranking.probability:.2f} reaches {needed}" if is_quoted else "another is likelier"
        )
    if hit not in ranking.candidates:
        return "others are likelier" if hit.has_grounds else "shares only slight words with the question"
    if outcome == "decline":
        return f"not offered, as all the candidates together are under {OFFER_FROM[ranking.is_faq_folder]}"
    return (
        f"only offered, as it lacks {hit.lacks}"
        if hit.lacks
        else f"only offered, as an answer needs {needed}"
    )
