"""Bytes to text, for files as editors and spreadsheets save them."""

import codecs
import re
from functools import cache

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# In order of preference. Most bytes are valid in several of these, so the text itself must decide.
_CANDIDATES = ("gb18030", "cp950", "big5hkscs", "cp1252", "mac_roman", "utf-16-le", "utf-16-be")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_ORDINARY = re.compile(r"[\t\n\r -~]+")
_PUNCTUATION = "，。、：；？！（）【】《》「」『』“”‘’—…·～％￥／－＋㎡℃×\u3000"
# Accented letters come one or two to a word; Chinese misread as Western text gives long runs of signs.
_WESTERN = re.compile(r"(?<![^\x00-\x7f])[À-ÿŒœŠšŽž€£¥©®™°±²³µ¼½¾«»¿¡–—‘’“”•…·\xa0]{1,2}(?![^\x00-\x7f])")
_LONE_CHARACTER = re.compile(r"(?<![^\x00-\x7f])[^\x00-\x7f](?![^\x00-\x7f])")
_SAMPLE = 20_000
_LEAST_PLAUSIBLE = 0.6


def decode(data: bytes, encoding: str = "") -> str:
    """Text with `\\n` line ends and no byte-order mark. Raises ValueError if the bytes are not text."""
    marked = (name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark))
    encoding = next(marked, encoding)
    try:
        text = data.decode(encoding) if encoding else _guess(data)
    except UnicodeError as error:
        raise ValueError(f"it is not valid {encoding} throughout; save it as UTF-8") from error
    text = text.rstrip("\0")
    if _is_binary(text):
        raise ValueError("it holds binary data, not text; save it as UTF-8 text")
    return text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def unfenced(text: str) -> str:
    """Without the code fence that comes along when a file is copied from a chat. Lines keep their numbers."""
    lines = text.rstrip().split("\n") if text.startswith("```") else []
    is_fenced = len(lines) > 2 and lines[-1] == "```" and text.count("```") == 2
    return "\n".join(["", *lines[1:-1]]) if is_fenced else text


def _guess(data: bytes) -> str:
    utf8 = data.decode("utf-8", "replace")
    damaged = utf8.count("\ufffd") - data.count("\ufffd".encode())
    if not damaged and not _is_binary(utf8.rstrip("\0")):
        return utf8
    if damaged and len(utf8) - len(utf8.encode("ascii", "ignore")) > 20 * damaged:
        line = utf8.count("\n", 0, utf8.index("\ufffd")) + 1
        raise ValueError(f"line {line} is not valid UTF-8, as the rest is; retype it and save the file again")
    best, best_score = None, _LEAST_PLAUSIBLE
    for encoding in _CANDIDATES:
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if (score := _plausibility(text[:_SAMPLE], encoding)) > best_score:
            best, best_score = text, score
    if best is None and not _is_binary(utf8):
        raise ValueError("the text encoding is unknown; save it as UTF-8")
    return utf8 if best is None else best


def _plausibility(text: str, encoding: str) -> float:
    """The share of the characters that tell encodings apart which real text would hold."""
    if _is_binary(text):
        return 0.0
    telling = _ORDINARY.sub("", text)
    if encoding in ("cp1252", "mac_roman"):
        return 0.95 * sum(map(len, _WESTERN.findall(text))) / len(telling) if telling else 0.7
    common = _common_characters()
    usual = sum(character in common for character in telling)
    if encoding.startswith("utf-16"):
        # Real UTF-16 has spaces, digits or line ends; other bytes paired up almost never give them.
        ordinary = len(text) - len(telling)
        return (usual + ordinary) / len(text) * (1 if ordinary else 0.9)
    # Western text misread as Chinese gives lone characters, each made of a sign and the letter after it.
    doubtful = sum(lone.encode(encoding, "replace")[-1:].isascii() for lone in _LONE_CHARACTER.findall(text))
    return (usual - doubtful / 3) / len(telling) if telling else 0.7


def _is_binary(text: str) -> bool:
    sample = text[:_SAMPLE]
    return len(_CONTROL.findall(sample)) > len(sample) / 50


@cache
def _common_characters() -> frozenset[str]:
    """Both standards list their few thousand everyday characters first."""
    simplified = (bytes((high, low)) for high in range(0xB0, 0xD8) for low in range(0xA1, 0xFF))
    traditional = (bytes((high, low)) for high in range(0xA4, 0xC6) for low in range(0x40, 0xFF))
    characters = {pair.decode("gb2312", "ignore") for pair in simplified}
    characters |= {pair.decode("big5", "ignore") for pair in traditional}
    return frozenset(characters | set(_PUNCTUATION))
