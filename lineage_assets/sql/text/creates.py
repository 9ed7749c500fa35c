"""CREATE TABLE and CREATE VIEW, cut down to the parts that bear on lineage."""

from lineage_assets.sql.text import strings
from lineage_assets.sql.text.lexicon import Lexicon
from lineage_assets.sql.text.rules import compiled
from lineage_assets.sql.text.source import Source, words

_HEAD = compiled(
    r"(?P<verb>CREATE|REPLACE|ATTACH)\b(?P<modifiers>(?:[^()]|\(\)){0,300}?)\b(?P<kind>TABLE|VIEW|DICTIONARY) "
    r"(?P<absent>IF\s+NOT\s+EXISTS )?(?P<name><name>)(?:~(?:ON\s+CLUSTER|UUID) (?:<name>|<string>))*+~"
)
_QUERY = (
    r"(?:\bAS\b~(?=[\s(]*+(?:SELECT|WITH|FROM|VALUES)\b)|(?=\bSELECT\b|\(~SELECT\b|\bWITH\s+\w++\s+AS~\())"
)
_COPY = (
    r"\b(?:CLONE(?:\s+(?:AS|OF))?|COPY(?!\s+(?:GRANTS|TAGS))|(?P<shape>LIKE|AS(?!\s+CLONE))) (?P<of><name>)"
)
_ENDING = compiled(
    r"(?:\bWITH\s+(?:(?:CASCADED\s+|LOCAL\s+)?CHECK\s+OPTION|READ\s+ONLY|NO\s+SCHEMA\s+BINDING|DATA)"
    r"(?:\s+CONSTRAINT\s+<part>)?|\bCOMMENT~<string>|\bDISTRIBUTED\s+(?:BY~\([^()]*+\)|\w++))~\Z"
)
_COLUMN = compiled(
    r"(?!(?:CONSTRAINT|PRIMARY\s+KEY|FOREIGN\s+KEY|PROJECTION|PERIOD\s+FOR|FULLTEXT|SPATIAL|LIKE|SUPPLEMENTAL)\b"
    r"|(?:UNIQUE|CHECK|INDEX|KEY|EXCLUDE)~(?:\(|KEY\b|INDEX\b|USING\b|\w*CLUSTERED|<part>~(?:\((?!\d)|\w*CLUSTERED|UNIQUE)))(<part>)"
)
_DICTIONARY_SOURCE = compiled(r"\bSOURCE~\(~CLICKHOUSE~\(")
_DICTIONARY_SETTING = compiled(r"\b(DB|TABLE|QUERY)~(<string>|<part>)")


def plain_create(source: Source, rules: Lexicon) -> str | None:
    """The statement without its options and types, or None if it creates no table or view."""
    head = _HEAD.match(source.bare)
    if head is None:
        return None
    query = source.find(compiled(_QUERY).pattern, head.end())
    options_end = query.start() if query else len(source.bare)
    name, is_view = source.group(head, "name"), head["kind"] == "VIEW"
    at, target = head.end(), ""
    if to := rules.family == "clickhouse" and is_view and source.find(words("TO") + r"\s++", at, options_end):
        if to_name := compiled("(<name>)~").match(source.bare, to.end()):
            at, target = to_name.end(), f" TO {source.group(to_name, 1)}"
    columns = _columns(
        source,
        at,
        options_end,
        rules,
        typed=query is None or (rules.family in ("mysql", "bigquery", "clickhouse") and not is_view),
    )
    start = f"{_verb(head[0], head['modifiers'], 'MATERIALIZED VIEW' if target or 'MATERIALIZED' in head['modifiers'] else 'VIEW' if is_view else 'TABLE')} {'IF NOT EXISTS ' * bool(head['absent'])}{name}{target}"
    if head["kind"] == "DICTIONARY":
        return _dictionary(source, name, _columns(source, at, options_end, rules, typed=False), rules)
    if query:
        ending = _ENDING.search(source.bare, max(query.end(), len(source.bare) - 400))
        body = source.text[query.end() : ending.start() if ending else None]
        if "RECURSIVE" in head["modifiers"]:
            own = name.rpartition(".")[2]
            body = f"WITH RECURSIVE {own} {columns} AS ({body}) SELECT * FROM {own}"
        return f"{start} {'' if target else columns} AS {body}"
    if copy := source.find(compiled(_COPY).pattern, at):
        other = source.group(copy, "of")
        return f"{start} (LIKE {other})" if copy["shape"] else f"{start} AS SELECT * FROM {other}"
    return f"{start} {columns}"


def _verb(head: str, modifiers: str, kind: str) -> str:
    words_ = modifiers.split()
    replaces = head.startswith("REPLACE") or "OR" in words_
    is_temporary = bool({"TEMP", "TEMPORARY", "VOLATILE"} & {*words_})
    scope = "GLOBAL " if is_temporary and "GLOBAL" in words_ else ""
    return f"CREATE {'OR REPLACE ' * replaces}{scope}{'TEMPORARY ' * is_temporary}{kind}"


def _columns(source: Source, at: int, end: int, rules: Lexicon, *, typed: bool) -> str:
    if at >= end or source.bare[at] != "(":
        return ""
    closing = source.closing(at, end)
    spans = source.items(at + 1, closing)
    if partitions := typed and source.find(r"\bPARTITIONED\s+BY\s*+(?=\()", closing + 1, end):
        listed = source.items(partitions.end() + 1, source.closing(partitions.end(), end))
        spans += [(a, b) for a, b in listed if compiled(r"<part>\s+\w").match(source.bare, a, b)]
    columns = []
    for first, last in spans:
        if like := compiled("LIKE (<name>)").match(source.bare, first, last):
            columns.append(f"LIKE {source.group(like, 1)}")
        elif column := _COLUMN.match(source.bare, first, last):
            columns.append(
                source.group(column, 1) + (_type(source, column.end(), last, rules) if typed else "")
            )
    return f"({', '.join(columns)})" if columns else ""


def _type(source: Source, start: int, end: int, rules: Lexicon) -> str:
    """Only a column that an insert passes over needs more than a name."""
    if rules.family == "mssql" and source.bare[start:end].split()[:1] == ["AS"]:
        persisted = source.find(words("PERSISTED"), start, end)
        return source.text[start : persisted.start() if persisted else end]
    is_identity = rules.family in ("mssql", "redshift") and source.find(
        words("IDENTITY", "AUTO_INCREMENT"), start, end
    )
    return " INT AUTO_INCREMENT" if is_identity else " INT"


def _dictionary(source: Source, name: str, columns: str, rules: Lexicon) -> str:
    """A dictionary holds the columns of its source table, by name."""
    opening = _DICTIONARY_SOURCE.search(source.bare)
    settings = {}
    if opening:
        for found in _DICTIONARY_SETTING.finditer(
            source.bare, opening.end(), source.closing(opening.end() - 1)
        ):
            value = source.group(found, 2)
            settings[found[1]] = strings.decode(value, rules) if found[2][0] == "'" else value
    if "QUERY" in settings:
        return f"CREATE TABLE {name} {columns} AS {settings['QUERY']}"
    if "TABLE" not in settings:
        return f"CREATE TABLE {name}"
    table = ".".join(settings[key] for key in ("DB", "TABLE") if key in settings)
    return f"CREATE TABLE {name} AS SELECT {columns[1:-1] or '*'} FROM {table}"
