"""Reading one file into passages, products and problems."""

from collections.abc import Iterator
from dataclasses import replace

from bot.knowledge.blocks import Block, Grid, Remark
from bot.knowledge.contents import Contents, stem
from bot.knowledge.formats import read_blocks
from bot.knowledge.passages import Outline
from bot.knowledge.price_lines import listed_products
from bot.knowledge.problems import Problem, Unreadable, abridged
from bot.knowledge.profile import Profile
from bot.knowledge.sheets.grids import GridReader
from bot.knowledge.vocabulary import means
from bot.language.normalise import one_line, shorten


def read_file(file: str, data: bytes, profile: Profile) -> Contents:
    """A fault of the file becomes an error among its problems. A fault of this machine is raised."""
    suffix = file[file.rfind(".") :].lower()
    encoding = profile.rules_for(file).encoding
    try:
        blocks, is_sheet = read_blocks(data, suffix, encoding) if data else ([], False)
        return _understand(file, blocks, is_sheet, profile)
    except Unreadable as error:
        message = str(error)
    except (KeyboardInterrupt, SystemExit, ImportError, MemoryError):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        cause = shorten(one_line(str(error)), 100) or type(error).__name__
        message = f"it is damaged, or not really a {suffix} file ({cause}). Open it and save it again."
    return Contents(problems=[Problem(file, message, "error")])


def _understand(file: str, blocks: list[Block], is_sheet: bool, profile: Profile) -> Contents:
    contents, outline = Contents(), Outline(file)
    grids = GridReader(file, is_sheet, profile, contents, outline)
    lead_in = ""
    for block in blocks:
        if isinstance(block, Grid):
            grids.read(block, lead_in)
        elif isinstance(block, Remark):
            contents.problems.append(Problem(file, block.message, "warning" if block.warning else "note"))
        else:
            outline.add(block)
            lead_in = block.text
    prose = outline.passages()
    contents.tables += listed_products(prose, profile.rules_for(file), file)
    contents.passages = [
        one if one.title else replace(one, title=stem(file)) for one in prose + contents.passages
    ]
    contents.problems = abridged([*contents.problems, *_doubts(file, is_sheet, contents)])
    return contents


def _doubts(file: str, is_sheet: bool, contents: Contents) -> Iterator[Problem]:
    if not (contents.passages or contents.tables or contents.problems):
        yield Problem(file, "it holds no text or rows. Fill it in, or remove it.")
    elif not is_sheet and means(stem(file), "titles.internal"):
        yield Problem(
            file, "its name suggests that it is internal, yet customers can see it. Move or rename it."
        )
