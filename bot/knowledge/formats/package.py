"""The XML parts of an Office file, and the links between them."""

import posixpath
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from bot.knowledge.formats.limits import open_archive

Element = ElementTree.Element


class OfficePackage:
    """Tags and attributes lose their namespaces, so that Strict files read as ordinary ones do."""

    def __init__(self, data: bytes) -> None:
        self._archive = open_archive(data)
        self._names = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._names

    def read(self, part: str) -> bytes:
        return self._archive.read(self._names[part.lower()])

    def tree(self, part: str) -> Element:
        """An empty element for a part that is missing."""
        root = ElementTree.fromstring(self.read(part)) if part in self else Element("missing")
        for element in root.iter():
            _strip_namespaces(element)
        return root

    def stream(self, part: str) -> Iterator[tuple[Any, Element]]:
        """The start and the end of each element, for a part that may be too large to hold."""
        with self._archive.open(self._names[part.lower()]) as content:
            for event, element in ElementTree.iterparse(content, ("start", "end")):
                if event == "start":
                    _strip_namespaces(element)
                yield event, element

    def links(self, part: str) -> dict[str, str]:
        """The part or the address that each link of `part` leads to, by its id."""
        return {link.get("Id", ""): target for link, target in self._links(part)}

    def linked(self, part: str, kind: str) -> str:
        """The part that `part` names as its `styles`, say. The package's own links are those of ""."""
        return next((to for link, to in self._links(part) if link.get("Type", "").endswith(f"/{kind}")), "")

    def _links(self, part: str) -> Iterator[tuple[Element, str]]:
        folder, name = posixpath.split(part)
        for link in self.tree(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
            yield link, target


def _strip_namespaces(element: Element) -> None:
    """A link's id becomes `link`, since an element may have an `id` of its own beside it."""
    element.tag = element.tag.rpartition("}")[2]
    for name in [name for name in element.attrib if name[0] == "{"]:
        value = element.attrib.pop(name)
        element.attrib["link" if name.endswith("relationships}id") else name.rpartition("}")[2]] = value
