"""The table tool's input, however a model writes it: clauses, JSON, a little SQL or plain words."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from bot.language.figures import find_figures, plain
from bot.tables.asked import asked_in
from bot.tables.atoms import key
from bot.tables.criteria import read_criteria
from bot.tables.lexicon import Role, listed
from bot.tables.sheet import Sheet
from bot.tables.table import ANY_COLUMN, YES, Condition, Operator, Query
from bot.tables.tokens import playing

_MOST_CLAUSES = 20
_DEEPEST = 4
_SQL_HEAD = re.compile(r"^\s*select\s.{1,200}?\sfrom\s+\S+", re.IGNORECASE)
_SEPARATOR = re.compile(
    r"""[;；\n，] | ,(?!\d{3}) | && | \s(?:AND|且)\s | \bwhere\b
      | \sand\s(?=[^;<>=]{1,30}[<>=])        # only before another comparison
      | \s(?=order\ by|sort\b|limit\b)""",
    re.VERBOSE,
)
_COMPARISON = re.compile(
    r"(?P<column>[^<>=!:≤≥≠]{1,60}?)\s*(?P<operator><=|>=|!=|<>|==|[<>=:≤≥≠]|\s(?:like|contains|in)\s|包含)"
    r"\s*(?P<value>.+)"
)
_SORT = re.compile(
    r"(?:sort(?:[ _]?by)?|order[ _]?by|排序|按(?=.+[序排]))\s*[:=]?\s*(?P<rest>.+)", re.IGNORECASE
)
_DIRECTION = re.compile(
    r"(?P<down>\bdesc\w*|降序|从[高大]到[低小]|^-)|\basc\w*|升序|从[低小]到[高大]|排[序列]", re.I
)
_LIMIT = re.compile(r"(?:limit|top|前)\s*[:=]?\s*(?P<number>\d{1,6})\D?", re.IGNORECASE)
_SHOW = re.compile(r"(?:show|columns|fields|select)\b\s*[:=]?\s*(?P<rest>.+)", re.IGNORECASE)
_NOTHING = re.compile(r"all|\*|none|null|(?:count|计数)(?:\(\*\)|\s*[:=]\s*\w+)?|", re.IGNORECASE)
_BOUND_KEY = re.compile(r"(?P<before>min|max)_(?P<column>.+)|(?P<other>.+)_(?P<after>min|max|[lg]te?)")
_OPERATORS: dict[str, Operator] = {
    "<=": "<=", "≤": "<=", "lte": "<=", "le": "<=", "max": "<=", "<": "<", "lt": "<",
    ">=": ">=", "≥": ">=", "gte": ">=", "ge": ">=", "min": ">=", ">": ">", "gt": ">",
    "!=": "!=", "<>": "!=", "≠": "!=", "ne": "!=",
}  # fmt: skip
_WRAPPERS = frozenset({"filter", "filters", "where", "conditions", "condition", "query", "筛选", "条件"})
_SORT_KEYS = frozenset({"sort", "sort_by", "order_by", "排序"})
_DIRECTION_KEYS = frozenset({"order", "direction", "sort_order", "desc", "descending", "ascending"})
_NAME_KEYS = frozenset(
    {"name", "product", "category", "type", "keyword", "名称", "产品", "类别", "品类", "分类"}
)


class QueryError(ValueError):
    """A part of the input that means nothing here. Ignoring it would give rows that do not match."""


def parse_query(sheet: Sheet, request: str | Mapping[str, Any]) -> Query:
    query = Query()
    for clause in list(_clauses(_decoded(request)))[:_MOST_CLAUSES]:
        query = _with_clause(sheet, query, clause.strip())
    return query


def _decoded(request: str | Mapping[str, Any]) -> object:
    if isinstance(request, str) and request.lstrip().startswith(("{", "[")):
        for text in (request, request.replace("'", '"')):
            try:
                return json.loads(text)
            except (ValueError, RecursionError):
                continue
    return request


def _clauses(request: object, depth: int = 0) -> Iterator[str]:
    if depth > _DEEPEST:
        raise QueryError("the nesting")
    if isinstance(request, Mapping):
        yield from _mapping_clauses({str(name): value for name, value in request.items()}, depth)
    elif isinstance(request, list):
        yield from (clause for item in request for clause in _clauses(item, depth + 1))
    elif request is not None:
        text = re.sub(r"\b(?:WHERE|ORDER BY|LIMIT|LIKE)\b", lambda word: word[0].lower(), plain(str(request)))
        yield from _SEPARATOR.split(_SQL_HEAD.sub("", text))


def _mapping_clauses(request: dict[str, Any], depth: int) -> Iterator[str]:
    if (column := request.get("column") or request.get("field")) and "value" in request:
        operator = str(request.get("op") or request.get("operator"))
        yield f"{column} {_OPERATORS.get(operator, '=')} {_flat(request['value'])}"
        return
    for name, value in request.items():
        if value in (None, "", [], {}) or name in _DIRECTION_KEYS:
            continue
        if name in _WRAPPERS:
            yield from _clauses(value, depth + 1)
        elif name in _SORT_KEYS:
            details = value if isinstance(value, Mapping) else request
            yield f"sort {_sorted_column(value)} {_direction(details)}"
        else:
            yield from _bounds(name, value)


def _sorted_column(value: object) -> str:
    if not isinstance(value, Mapping):
        return _flat(value, " ")
    named = next((value[name] for name in ("column", "field", "by") if name in value), None)
    return str(named) if named else " ".join(f"{name} {way}" for name, way in value.items())


def _direction(details: Mapping[str, Any]) -> str:
    said = " ".join(str(details.get(name, "")) for name in ("order", "direction", "sort_order"))
    down = details.get("desc") or details.get("descending") or details.get("ascending") is False
    return "desc" if down else said


def _bounds(name: str, value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        for operator, bound in value.items():
            yield f"{name} {_OPERATORS.get(str(operator).lstrip('$'), '=')} {_flat(bound)}"
    elif bound := _BOUND_KEY.fullmatch(name):
        yield f"{bound['column'] or bound['other']} {_OPERATORS[bound['before'] or bound['after']]} {value}"
    else:
        text = _flat(value)
        yield f"{name} {text}" if text.startswith(tuple("<>=!≤≥")) else f"{name} = {text}"


def _flat(value: object, separator: str = " | ") -> str:
    return separator.join(map(str, value)) if isinstance(value, list) else str(value)


def _with_clause(sheet: Sheet, query: Query, clause: str) -> Query:
    if _NOTHING.fullmatch(clause):
        return query
    if match := _LIMIT.fullmatch(clause):
        return replace(query, limit=max(1, int(match["number"])))
    if match := _SORT.fullmatch(clause):
        down = any(found["down"] for found in _DIRECTION.finditer(match["rest"]))
        return replace(query, order=_column(sheet, _DIRECTION.sub("", match["rest"])), descending=down)
    if match := _SHOW.fullmatch(clause):
        columns = (_find_column(sheet, name) for name in match["rest"].split("|"))
        return replace(query, show=tuple(filter(None, columns)))
    if match := _COMPARISON.fullmatch(clause):
        operator = _OPERATORS.get(match["operator"], "=")
        return _with_comparison(sheet, query, match["column"], operator, match["value"].strip(" '\"“”`"))
    return _with_words(sheet, query, clause)


def _with_comparison(sheet: Sheet, query: Query, name: str, operator: Operator, value: str) -> Query:
    category = sheet.catalog.category_column
    column = _find_column(sheet, name)
    by_name = key(name) in _NAME_KEYS if column is None else category and column == category.name
    if by_name and operator == "=" and not query.names:
        return replace(query, names=tuple(part.strip(" %") for part in value.split("|")))
    conditions = _conditions(
        sheet, column or (ANY_COLUMN if by_name else _column(sheet, name)), operator, value
    )
    return replace(query, conditions=(*query.conditions, *conditions))


def _conditions(sheet: Sheet, column: str, operator: Operator, value: str) -> list[Condition]:
    figures = [figure for figure in find_figures(value) if figure.kind == "quantity"]
    counts = operator not in ("=", "!=") or (len(figures) == 1 and figures[0].text == value)
    if counts and figures and (low := figures[0].value) is not None:
        high, unit = figures[0].high, figures[0].unit
        if high is None or operator != "=":
            return [Condition(column, operator, low, unit)]
        return [Condition(column, ">=", low, unit), Condition(column, "<=", high, unit)]
    if counts:
        raise QueryError(value)
    if value.lower() in (YES, "true", "false") or (column in sheet.values.switches and _is_answer(value)):
        denied = value.lower() == "false" or key(value) in listed("cells", "no")
        return [Condition(column, "!=" if denied == (operator == "=") else "=", YES)]
    return [Condition(column, operator, value.strip("%"))]


def _is_answer(value: str) -> bool:
    return key(value) in listed("cells", "yes") | listed("cells", "no")


def _with_words(sheet: Sheet, query: Query, words: str) -> Query:
    tokens = sheet.read(words)
    criteria = read_criteria(sheet, tokens, asked_in(tokens))
    unknown = [token.text for token in playing(tokens, Role.UNKNOWN)]
    lost = [word for word in unknown if not sheet.values.written_anywhere(word)]
    if not tokens:
        raise QueryError(words)
    if lost := lost + [tokens[index].text for index in criteria.unused]:
        raise QueryError(" ".join(lost))
    read = criteria.query
    features = (Condition(ANY_COLUMN, "=", word) for word in unknown)
    return Query(
        names=query.names + read.names,
        conditions=(*query.conditions, *read.conditions, *features),
        order=read.order or query.order,
        descending=read.descending if read.order else query.descending,
        limit=read.limit or query.limit,
        show=query.show + read.show,
    )


def _find_column(sheet: Sheet, name: str) -> str | None:
    name = name.strip(" '\"`")
    if name == ANY_COLUMN or name in sheet.attributes.columns:
        return name
    bare = re.sub(r"[(（].*", "", name).replace("_", " ")
    attribute = sheet.attributes.get(key(bare))
    return attribute.columns[0] if attribute and attribute.columns else None


def _column(sheet: Sheet, name: str) -> str:
    if column := _find_column(sheet, name):
        return column
    raise QueryError(name.strip())
