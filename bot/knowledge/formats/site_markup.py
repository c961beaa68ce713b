"""What documentation sites add to Markdown: front matter, components, anchors, call-outs and templates."""

import re

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?=\s*(?:#.*\n\s*)*[\w-]+ *[:=])(.{0,20000}?)\n\1 *(?:\n|$)", re.S
)
_FIELD = re.compile(r"^([\w-]+) *[:=] *[\"']?(.+?)[\"']? *$", re.MULTILINE)
_CODE = re.compile(r"(^ *```.*?^ *```|^ *~~~.*?^ *~~~|`[^`\n]+`)", re.MULTILINE | re.DOTALL)
_ATTRIBUTES = (
    r"""(?:\s+[\w:@.-]+(?:=(?:"[^"]{0,500}"|'[^']{0,500}'|\{(?:[^{}]|\{[^{}]*\}){0,500}\}))?){0,20}"""
)
_COMPONENT = re.compile(rf"(^[ \t]*)?<(/?)([A-Z][\w.]*)({_ATTRIBUTES})\s*(/?)>", re.MULTILINE)
_COMPONENT_TITLE = re.compile(r"""\s(?:title|label)=["']([^"']+)""")
_COMPONENT_LINK = re.compile(r"""\s(?:link|href|src)=["'](https?://[^"'\s]+)""")
_UNSEEN = re.compile(
    r"""
      ^import\s (?: [\w\s{},*]{1,500}? \sfrom\s )? ["'][^\n]*
    | ^export\s (?:const|default|function)\s [^\n]* (?:\n[ \t}\])][^\n]*)*
    | \{/\*[\s\S]{0,2000}?\*/\}
    | \{(?:\#|:\s?[.\#])[^{}\n]{1,100}\}                      # an anchor or a class
    | \[\#[\w-]{1,100}\][ ]*$
    | \{%[^\n]{0,300}?%\} | \{\{[<%][^\n]{0,300}?[>%]\}\}      # a template's instruction
    | ^\[\[?(?:toc|TOC)\]\]?[ ]*$
    | (?<=>)[ ]?\[![A-Za-z]{3,10}\][+-]?                      # the kind of a call-out
    | (?::{3,}|^[ ]*!!!)[ ]*[A-Za-z-]*
    """,
    re.MULTILINE | re.VERBOSE,
)
# The site fills these in when it is built, so the address is not known here.
_TEMPLATE_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\(\{\{[^\n)]{1,200}\)")


def front_matter(text: str) -> tuple[dict[str, str], str]:
    """The plain fields of the front matter, by their names in lower case, and the text after it."""
    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    return {name.lower(): value for name, value in _FIELD.findall(front[2])}, text[front.end() :]


def plain_markdown(text: str) -> str:
    """Code is left as it is, since a reader sees that on the site too."""
    pieces = _CODE.split(text)
    closed = set(re.findall(r"</([A-Z][\w.]*)>", text))
    pieces[::2] = [_without_markup(piece, closed) for piece in pieces[::2]]
    return "".join(pieces)


def _without_markup(text: str, closed: set[str]) -> str:
    text = _COMPONENT.sub(lambda tag: _shown_by(tag, closed), _TEMPLATE_LINK.sub(r"\1", text))
    return _UNSEEN.sub("", text)


def _shown_by(tag: re.Match[str], closed: set[str]) -> str:
    """A component's title and link. <Your Name> is no component: nothing closes it."""
    indent, _, name, attributes, self_closing = tag.groups()
    is_html = name.isupper() and not (self_closing and attributes)
    if is_html or not (self_closing or name in closed):
        return tag.group()
    link = _COMPONENT_LINK.search(attributes)
    shown = " ".join([*_COMPONENT_TITLE.findall(attributes)[:1], *([f"( {link[1]} )"] if link else [])])
    return (indent or "") + (f"{shown} " if shown else "")
