"""A question with its context, as the one line of text that a tool takes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

TOPIC_MARK = " » "
_MOST_EARLIER = 2
_MOST_NAMES = 4
_NAMES = re.compile(r" ‹([^‹›]{1,400})›$")
_NAME_SEPARATOR = " | "


class DocumentQuery(NamedTuple):
    """Written as `earlier question » question ‹product | category›`."""

    question: str
    earlier: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    """The names and categories of the products under discussion."""

    @classmethod
    def read(cls, text: str, about: Sequence[str] = ()) -> "DocumentQuery":
        if names := _NAMES.search(text):
            text, about = text[: names.start()], [*about, *names[1].split(_NAME_SEPARATOR)]
        *earlier, question = text.split(TOPIC_MARK)
        return cls(question, tuple(earlier[-_MOST_EARLIER:]), tuple(dict.fromkeys(about))[:_MOST_NAMES])

    @property
    def previous(self) -> "DocumentQuery | None":
        return DocumentQuery(self.earlier[-1], self.earlier[:-1]) if self.earlier else None

    def __str__(self) -> str:
        names = f" ‹{_NAME_SEPARATOR.join(self.about)}›" if self.about else ""
        return TOPIC_MARK.join((*self.earlier, self.question)) + names
