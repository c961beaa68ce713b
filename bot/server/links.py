"""What a customer can tap in a text: phone numbers, email addresses and links."""

import re
from collections.abc import Iterator

from bot.language.contacts import find_addresses, find_phones

Part = dict[str, str]
_Link = tuple[int, int, str]

# Only in the company's contact is a short run such as 95511 surely a number to call. 9:00-18:00 is none.
_CONTACT_NUMBER = re.compile(r"(?<![\w:.-])(?<!\d：)\+?\d(?:[ -]?\d){4,}(?![\d:]|：\d)", re.ASCII)
_HOURS = re.compile(r"[0-2]?\d[03]0-[0-2]\d[03]0")
_MESSENGER = re.compile(r"(?:qq|微信|wechat|旺旺|钉钉)[群号]{0,2}\W{0,3}$", re.IGNORECASE)


def linked_parts(text: str, contact: str = "") -> list[Part]:
    """The text in pieces, of which those with a `link` can be tapped."""
    parts: list[Part] = []
    done = 0
    for start, end, link in sorted(_links(text, contact), key=lambda found: (found[0], -found[1])):
        if start >= done:
            parts += [{"text": text[done:start]}, {"text": text[start:end], "link": link}]
            done = end
    return [part for part in (*parts, {"text": text[done:]}) if part["text"]]


def _links(text: str, contact: str) -> Iterator[_Link]:
    for address in find_addresses(text):
        is_whole = address.text.lower().startswith(("http://", "https://"))
        scheme = "mailto:" if address.kind == "email" else "" if is_whole else "https://"
        yield address.start, address.end, scheme + address.text
    spans = [(phone.start, phone.end) for phone in find_phones(text)]
    for number in _short_numbers(contact):
        spans += [match.span() for match in re.finditer(rf"(?<!\d){re.escape(number)}(?!\d)", text)]
    for start, end in spans:
        yield start, end, "tel:" + re.sub(r"[ ()]", "", text[start:end])


def _short_numbers(contact: str) -> Iterator[str]:
    known = [(phone.start, phone.end) for phone in find_phones(contact)]
    for match in _CONTACT_NUMBER.finditer(contact):
        is_known = any(start < match.end() and match.start() < end for start, end in known)
        if not (is_known or _HOURS.fullmatch(match[0]) or _MESSENGER.search(contact[: match.start()])):
            yield match[0]
