"""The tantivy index: its layout, and searching one unchanging view of it."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from hashlib import sha256

import tantivy
from tantivy import Document, Occur, Query

from bot.evidence import Source
from bot.language.normalise import squash
from bot.language.text import search_terms

_MAX_QUERY_TERMS = 512
# Equal scores come back in the order of indexing, which depends on the folder's history.
_ROOM_FOR_TIES = 8


def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("content", stored=True)
    return builder.build()


def file_key(file: str) -> str:
    return f"file {_digest(file)}"


def passage_document(source: Source, position: int) -> Document:
    """`position` is the passage's place in its file."""
    # An FAQ's text holds its question too, which thus counts twice: it is what a customer's words resemble.
    searched = "\n".join([source.title, source.text, *source.aliases])
    content = [source.file, position, source.location, source.text, source.kind, source.title, source.fields]
    document = Document()
    document.add_text("terms", " ".join(search_terms(searched)))
    document.add_text("key", file_key(source.file))
    if source.kind == "faq":
        for question in {source.title, *source.aliases}:
            document.add_text("key", _question_key(question))
    document.add_bytes("content", json.dumps([*content, source.aliases], ensure_ascii=False).encode())
    return document


class PassageIndex:
    """Keeps answering from the files it opened, whatever another process writes meanwhile."""

    def __init__(self, index: tantivy.Index, count: int) -> None:
        self._schema = index.schema
        self._searcher = index.searcher()
        self.count = count

    def search(self, weights: Mapping[str, float], k: int) -> list[Source]:
        terms = [term for term, weight in weights.items() if term and 0 < weight < math.inf]
        if len(terms) > _MAX_QUERY_TERMS:
            known = filter(self.document_frequency, terms)
            terms = sorted(known, key=self.document_frequency)[:_MAX_QUERY_TERMS]
        if not terms or k < 1 or not self.count:
            return []
        clauses = [(Occur.Should, self._term_query(term, weights[term])) for term in sorted(terms)]
        limit = min(k + _ROOM_FOR_TIES, self.count)
        hits = self._searcher.search(Query.boolean_query(clauses), limit, count=False).hits
        lowest = round(hits[:k][-1][0], 4) if hits else 0
        found = [
            (round(score, 4), *self._load(address)) for score, address in hits if round(score, 4) >= lowest
        ]
        found.sort(key=lambda hit: (-hit[0], hit[1].file, hit[2]))
        return [replace(source, score=score) for score, source, _ in found[:k]]

    def document_frequency(self, token: str) -> int:
        # Replaced passages still count until the index is compacted.
        return min(self._searcher.doc_freq("terms", token), self.count)

    def faq_entry(self, question: str) -> Source | None:
        entries = sorted(self._with_key(_question_key(question)), key=lambda entry: (entry[0].file, entry[1]))
        # The same question with different answers needs its context, so neither is given unasked.
        return entries[0][0] if len({source.fields[1] for source, _ in entries}) == 1 else None

    def passages_of(self, file: str) -> list[Source]:
        return [source for source, _ in sorted(self._with_key(file_key(file)), key=lambda entry: entry[1])]

    def _term_query(self, term: str, weight: float) -> Query:
        query = Query.term_query(self._schema, "terms", term, index_option="freq")
        return query if weight == 1 else Query.boost_query(query, weight)

    def _with_key(self, key: str) -> Iterator[tuple[Source, int]]:
        if count := self._searcher.doc_freq("key", key):
            query = Query.term_query(self._schema, "key", key, index_option="basic")
            for _, address in self._searcher.search(query, count, count=False).hits:
                yield self._load(address)

    def _load(self, address: tantivy.DocAddress) -> tuple[Source, int]:
        content = json.loads(self._searcher.doc(address)["content"][0])
        file, position, location, text, kind, title, fields, aliases = content
        return Source(
            file, location, text, kind, 0.0, title, tuple(map(tuple, fields)), tuple(aliases)
        ), position


def _question_key(question: str) -> str:
    return f"question {_digest(squash(question))}"


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:24]
