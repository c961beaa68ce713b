"""Costs and lists of people that are typed as lines of a document, with no table."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.knowledge.blocks import Block, Paragraph, Remark
from bot.knowledge.sheets.people import has_personal_number, is_chinese_name
from bot.knowledge.vocabulary import means

_LABELLED_AMOUNT = re.compile(
    r"(?<![^\s,，;；(（|])([^\W\d][^\d:：,，;；(（|。]{1,24}?)\s*[:：]?\s*[$¥￥€£]?\d[\d,.]*\s*[万元块%]*"
)
_COST_HINT = re.compile(
    r"成本|进[货价]|進[貨價]|[采採][购購]|[购購]入|入[库庫]|底[价價]|毛利|[拿供][货貨]|cost|cogs",
    re.IGNORECASE,
)
_FIRST_WORD = re.compile(r"(?:[-•·]\s*|\d{1,3}[.、]\s*)?(?:姓名[:：]\s*)?([^\W\d]{2,3})(?![^\W\d])")
_FEWEST_PEOPLE = 3
_REMEDY = 'To publish it, set kind = "passages" for the file in bot.toml.'


def without_private_lines(blocks: Sequence[Block]) -> Iterator[Block]:
    for are_people, run in groupby(blocks, _is_about_a_person):
        lines = list(run)
        if are_people and len(lines) >= _FEWEST_PEOPLE:
            yield Remark(f"{len(lines)} lines look like records of people, and are left out. {_REMEDY}", True)
            continue
        for block in lines:
            if isinstance(block, Paragraph) and _COST_HINT.search(block.text):
                yield from _without_costs(block)
            else:
                yield block


def _is_about_a_person(block: Block) -> bool:
    if not isinstance(block, Paragraph) or not has_personal_number(block.text):
        return False
    first = _FIRST_WORD.match(block.text)
    return first is not None and is_chinese_name(first[1])


def _without_costs(line: Paragraph) -> Iterator[Block]:
    text = line.text
    for amount in reversed(list(_LABELLED_AMOUNT.finditer(text))):
        words = amount[1].replace("_", " ").split()
        labels = (" ".join(words[at:]) for at in range(len(words)))
        if label := next((one for one in labels if means(one, "headers.purchase_price")), ""):
            start = amount.start() + len(amount[1].rstrip()) - len(label)
            text = text[:start].rstrip(" ,，;；") + text[amount.end() :]
            yield Remark(f'the figure after "{label}" looks internal, and is left out. {_REMEDY}', True)
    yield Paragraph(text.replace("（）", "").replace("()", ""), line.page)
