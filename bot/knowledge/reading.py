"""Reading one file into passages, products and problems."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import takewhile

from bot.errors import DataError
from bot.knowledge.blocks import Block, Grid, Paragraph, Remark
from bot.knowledge.contents import Contents, stem
from bot.knowledge.formats import read_blocks
from bot.knowledge.marks import legible
from bot.knowledge.passages import Outline
from bot.knowledge.price_lines import listed_products
from bot.knowledge.private_lines import without_private_lines
from bot.knowledge.problems import Problem, Severity, Unreadable, abridged
from bot.knowledge.profile import Profile
from bot.knowledge.sheets.grids import GridReader
from bot.knowledge.validity import Calendar
from bot.knowledge.vocabulary import means
from bot.language.normalise import one_line, shorten


def read_file(file: str, data: bytes, profile: Profile, held_back: Mapping[str, str]) -> Contents:
    """A fault of the file becomes an error among its problems. A fault of this machine is raised."""
    suffix = file[file.rfind(".") :].lower()
    encoding = profile.rules_for(file).encoding
    try:
        blocks, is_sheet = read_blocks(data, suffix, encoding, stem(file)) if data else ([], False)
        return _understand(file, blocks, is_sheet, profile, held_back)
    except Unreadable as error:
        message = str(error)
    except (KeyboardInterrupt, SystemExit, ImportError, MemoryError, DataError):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        cause = shorten(one_line(str(error)), 100) or type(error).__name__
        message = f"it is damaged, or not really a {suffix} file ({cause}). Open it and save it again."
    return Contents(problems=[Problem(file, message, "error")])


def _understand(
    file: str, blocks: list[Block], is_sheet: bool, profile: Profile, held_back: Mapping[str, str]
) -> Contents:
    contents, outline = Contents(), Outline(file)
    calendar = Calendar(file, contents.problems)
    grids = GridReader(file, is_sheet, profile, contents, outline, held_back, calendar)
    blocks = calendar.current_blocks(blocks)
    if not profile.rules_for(file).kind:
        blocks = list(without_private_lines(blocks))
    for at, block in enumerate(blocks):
        if isinstance(block, Grid):
            grids.read(block, _captions(blocks, at))
        elif isinstance(block, Remark):
            severity: Severity = "warning" if block.warning else "note"
            contents.problems.append(Problem(file, block.message, severity, is_risk=block.is_risk))
        else:
            text = legible(block.text)
            outline.add(block if text == block.text else replace(block, text=text))
    contents.changes_on = calendar.changes_on
    prose = outline.passages()
    contents.tables += listed_products(prose, profile.rules_for(file), file)
    contents.passages = [
        one if one.title else replace(one, title=stem(file)) for one in prose + contents.passages
    ]
    contents.problems = abridged([*contents.problems, *_doubts(file, is_sheet, contents)])
    return contents


def _captions(blocks: list[Block], at: int) -> list[str]:
    """The paragraphs just above a table, the nearest first, and one below it that leads to no other."""
    above = takewhile(lambda block: isinstance(block, Paragraph), reversed(blocks[max(0, at - 3) : at]))
    leads_on = any(isinstance(block, Grid) for block in blocks[at + 2 : at + 3])
    below = [] if leads_on else blocks[at + 1 : at + 2]
    return [block.text for block in (*above, *below) if isinstance(block, Paragraph)]


def _doubts(file: str, is_sheet: bool, contents: Contents) -> Iterator[Problem]:
    if not (contents.passages or contents.tables or contents.problems):
        yield Problem(file, "it holds no text or rows. Fill it in, or remove it.")
    elif not is_sheet and means(stem(file), "titles.internal"):
        message = "its name suggests that it is internal, yet customers can see it. Move or rename it."
        yield Problem(file, message, is_risk=True)
