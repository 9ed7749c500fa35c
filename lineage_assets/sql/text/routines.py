"""The headers of procedures, functions, packages, triggers and tasks. Each gives the place where reading goes on."""

import re
from collections.abc import Callable

from lineage_assets.model.problems import Reason
from lineage_assets.sql.text import dynamic, strings
from lineage_assets.sql.text.pieces import Assign, Call, Definition, Hold, Return, Sql
from lineage_assets.sql.text.queries import QUERY, emit_query
from lineage_assets.sql.text.rules import Rules, compiled
from lineage_assets.sql.text.source import STRING, scan, words
from lineage_assets.sql.text.variables import parameters
from lineage_assets.sql.text.walk import Kind, Walk

RULES: Rules[Callable[[Walk, re.Match[str]], int | None]] = Rules()

_CREATE = (
    r"(?:(?:OR\s+\w++|TEMP|TEMPORARY|SECURE|(?:NON)?EDITIONABLE|AGGREGATE|TABLE|CONSTRAINT|EXTERNAL|PUBLIC"
    r"|PRIVATE|DEFINER~=~(?:<part>|<string>|\(~\))++)~)*+"
)
_NAMED = r" (?:IF\s+NOT\s+EXISTS )?(?P<name><name>)~"
_ROUTINE = rf"(?P<kind>PROC|PROCEDURE|FUNCTION){_NAMED}"
_MEMBER = r"(?:(?:MEMBER|STATIC|CONSTRUCTOR|OVERRIDING|MAP|ORDER|FINAL)\s+)*+"

_LANGUAGE = compiled(r"\bLANGUAGE~(\w++|<string>)")
_BODY = rf";|{words('AS(?! (?:CALLER|OWNER|RESTRICTED))', 'BEGIN', 'RETURN')}"
_STRING = compiled(r"~(<string>)")
_READS_A_TABLE = compiled(r"\b(?:FROM|JOIN)\b(?!~(?:UNNEST\b|\())")
_PROCEDURAL = compiled(r"~(?:DECLARE|BEGIN)\b")
_CHARACTERISTICS = compiled(
    r"(?:~(?:COMMENT~<string>|LANGUAGE\s+SQL|(?:NOT\s+)?DETERMINISTIC|(?:CONTAINS|NO)\s+SQL"
    r"|(?:READS|MODIFIES)\s+SQL\s+DATA|SQL\s+SECURITY\s+\w++))*+"
)
_TABLE_RESULT = compiled(r"\bRETURNS\s+(@\w++)\s+TABLE~\(")
_RESULT_COLUMNS = compiled(r"~(?:COPY\s+GRANTS\s+)?RETURNS\s+TABLE~\(")
_ROW_ALIAS = compiled(r"\b(?:NEW|OLD)\s+(?:TABLE\s+)?(?:AS\s+)?(?!(?:FOR|NEW|OLD)\b)(\w++)")
_SEARCH_PATH = compiled(r"\bSET\s+SEARCH_PATH~(?:TO |=~)((?:<part>|<string>)(?:~,~(?:<part>|<string>))*+)")
_SQL_LANGUAGES = ("SQL", "PLPGSQL", "")


def _header(walk: Walk, found: re.Match[str]) -> tuple[Definition, int]:
    source, at = walk.source, found.end()
    names = outputs = tuple[str, ...]()
    if source.bare[at : at + 1] == "(":
        closing = source.closing(at)
        (names, outputs), at = parameters(source, at + 1, closing), closing + 1
    name = source.group(found, "name")
    packages = [frame.package for frame in walk.frames if frame.package]
    columns: tuple[str, ...] = ()
    if table := _RESULT_COLUMNS.match(source.bare, at):
        columns, _ = parameters(source, table.end(), source.closing(table.end() - 1))
    return Definition(".".join([*packages[-1:], name]), names, (), outputs, columns), at


def _statement_end(walk: Walk, start: int) -> int:
    end = walk.source.bare.find(";", start)
    return len(walk.source.bare) if end < 0 else end


def _foreign(walk: Walk, header: Definition, language: str) -> None:
    walk.push(Kind.ROUTINE, header=header)
    hint = (
        f"The routine is written in {language}, not SQL. Mine the query log, which holds the SQL that it ran."
    )
    walk.lose(Reason.UNSUPPORTED, header.name or "DO", hint)
    walk.pop()


@RULES.on("CREATE|ALTER", _CREATE + _ROUTINE, only="mssql")
def _tsql_routine(walk: Walk, found: re.Match[str]) -> int | None:
    source = walk.source
    header, at = _header(walk, found)
    body = source.find(words("AS"), at)
    while body and re.search(
        r"(?:@\w+|\bEXEC(?:UTE)?)\s+\Z", source.bare[max(at, body.start() - 140) : body.start()]
    ):
        body = source.find(words("AS"), body.end())
    if body is None:
        return None
    if not header.parameters and source.bare[at : at + 1] == "@":
        options = source.find(words("WITH"), at, body.start())
        names, outputs = parameters(source, at, (options or body).start())
        header = header._replace(parameters=names, outputs=outputs)
    if source.bare[body.end() : body.end() + 64].split()[:2] == ["EXTERNAL", "NAME"]:
        _foreign(walk, header, ".NET")
        return len(source.bare)
    frame = walk.push(Kind.ROUTINE, header=header)
    if table := _TABLE_RESULT.search(source.bare, at, body.start()):
        columns = source.text[table.end() : source.closing(table.end() - 1)]
        emit_query(walk, f"CREATE TABLE {source.group(table, 1)} ({columns})")
        frame.closing.append(Return(f"SELECT * FROM {source.group(table, 1)}"))
    elif found["kind"] == "FUNCTION" and (inline := compiled(r"~RETURN\b").match(source.bare, body.end())):
        end = _statement_end(walk, inline.end())
        emit_query(walk, source.part(inline.end(), end), Return)
        return end
    return body.end()


@RULES.on("CREATE", _CREATE + _ROUTINE, only="oracle")
@RULES.on("", _MEMBER + _ROUTINE, only="oracle")
def _plsql_routine(walk: Walk, found: re.Match[str]) -> int | None:
    header, at = _header(walk, found)
    body = walk.source.find(rf";|{words('IS', 'AS(?! RESULT)', 'WRAPPED')}", at)
    if body is None or body[0] == ";":
        return _statement_end(walk, at)
    if body[0] == "WRAPPED":
        return _wrapped(walk, found)
    if compiled(r"~(?:LANGUAGE\s+(?:JAVA|C)|EXTERNAL|MLE)\b").match(walk.source.bare, body.end()):
        _foreign(walk, header, "another language")
        return _statement_end(walk, at)
    walk.push(Kind.ROUTINE, single=True, header=header)
    walk.push(Kind.DECLARATIONS)
    return body.end()


@RULES.on("CREATE", rf"{_CREATE}(?:PACKAGE|TYPE)(?:\s+BODY)?{_NAMED}WRAPPED\b", only="oracle")
@RULES.on("PACKAGE|TYPE", rf"(?:BODY)?{_NAMED}WRAPPED\b", only="oracle")
def _wrapped(walk: Walk, found: re.Match[str]) -> int:
    hint = "The source is wrapped. Mine the query log, which holds the SQL that it ran."
    walk.lose(Reason.HIDDEN_TEXT, walk.source.group(found, "name"), hint)
    return len(walk.source.bare)


@RULES.on(
    "CREATE", rf"{_CREATE}(?:PACKAGE(?:\s+BODY)?|TYPE\s+BODY){_NAMED}[\w\s]{{0,80}}?\b[IA]S\b", only="oracle"
)
@RULES.on("", rf"(?:PACKAGE(?:\s+BODY)?|TYPE\s+BODY){_NAMED}[\w\s]{{0,80}}?\b[IA]S\b", only="oracle")
def _package(walk: Walk, found: re.Match[str]) -> int:
    walk.push(Kind.DECLARATIONS).package = walk.source.group(found, "name")
    return found.end()


@RULES.on("CREATE", _CREATE + _ROUTINE, only="mysql")
def _mysql_routine(walk: Walk, found: re.Match[str]) -> int | None:
    header, at = _header(walk, found)
    if found["kind"] == "FUNCTION":
        body = walk.source.find(rf";|{words('BEGIN', 'RETURN')}", at)
        if body is None or body[0] == ";":
            return _statement_end(walk, at)
        at = body.start()
    walk.push(Kind.ROUTINE, single=True, header=header)
    characteristics = _CHARACTERISTICS.match(walk.source.bare, at)
    return characteristics.end() if characteristics else at


@RULES.on("CREATE", _CREATE + _ROUTINE)
def _routine(walk: Walk, found: re.Match[str]) -> int | None:
    source = walk.source
    header, at = _header(walk, found)
    body, end = source.find(_BODY, at), _statement_end(walk, at)
    quoted = _STRING.match(source.bare, body.end()) if body and body[0] == "AS" else None
    language = _language(walk, at, end if quoted or body is None else body.start())
    is_function = found["kind"] == "FUNCTION"
    if is_function and walk.family == "bigquery":
        return None  # the parser reads these, and their types name the fields of `f(x).*`
    if language not in _SQL_LANGUAGES:
        if not is_function or language.startswith("PL"):
            _foreign(walk, header, language.lower())
    elif body is None or body[0] == ";" or walk.family == "clickhouse":
        pass
    elif quoted:
        _quoted_body(walk, header, quoted, is_function, _SEARCH_PATH.search(source.bare, at, end))
    elif is_function and not _PROCEDURAL.match(source.bare, body.end() if body[0] == "AS" else body.start()):
        _expression_body(walk, header, source.text[body.end() : end])
    else:
        walk.push(Kind.ROUTINE, single=True, header=header)
        return body.end() if body[0] == "AS" else body.start()
    return end


def _language(walk: Walk, start: int, end: int) -> str:
    found = _LANGUAGE.search(walk.source.bare, start, end)
    return walk.source.group(found, 1).strip("'").upper()[:20] if found else ""


def _quoted_body(
    walk: Walk, header: Definition, quoted: re.Match[str], is_function: bool, path: re.Match[str] | None
) -> None:
    text = strings.decode(walk.source.group(quoted, 1), walk.rules)
    walk.note(*quoted.span(1), text, is_sql=True)
    if (
        is_function
        and walk.family not in ("postgres", "")
        and not _PROCEDURAL.match(scan(text, walk.rules).bare)
    ):
        _expression_body(walk, header, text)
        return
    walk.push(Kind.ROUTINE, header=header)
    if path:
        walk.emit(*walk.embedded(walk.source.group(path)))
        for literal in re.compile(STRING).finditer(walk.source.bare, *path.span()):
            walk.note(*literal.span(), strings.decode(walk.source.group(literal), walk.rules), is_sql=False)
    walk.emit(
        *(
            Assign((f"${i}",), f"SELECT {name}")
            for i, name in enumerate(header.parameters, 1)
            if f"${i}" in text
        )
    )
    pieces = walk.embedded(text)
    if (
        is_function
        and pieces
        and isinstance(last := pieces[-1], Sql)
        and QUERY.match(last.text[:200].upper())
    ):
        pieces[-1] = Return(last.text)
    walk.emit(*pieces)
    walk.pop()


def _expression_body(walk: Walk, header: Definition, text: str) -> None:
    """A function that reads no table is like a built-in one: its result comes from its arguments."""
    body = scan(text, walk.rules)
    body = body.part(0, len(body.bare.rstrip().rstrip(";")))
    if _READS_A_TABLE.search(body.bare):
        is_query = QUERY.match(body.bare) and not body.find(
            r"[-+*/|]", body.closing(0) if body.bare.lstrip().startswith("(") else len(body.bare)
        )
        walk.push(Kind.ROUTINE, header=header)
        emit_query(walk, body if is_query else f"SELECT {body.text}", Return)
        walk.pop()


@RULES.on("DO", r"(?:LANGUAGE\s+\w++~)?(<string>)", only="postgres redshift")
def _do(walk: Walk, found: re.Match[str]) -> int:
    end = _statement_end(walk, found.end())
    language = _language(walk, found.start(), end)
    if language in _SQL_LANGUAGES:
        dynamic.run(walk, dynamic.text_of(walk, *found.span(1)))
    else:
        _foreign(walk, Definition(None, (), ()), language.lower())
    return end


@RULES.on("WITH", r"(?P<name><part>) AS\s+(?P<kind>PROCEDURE)~", only="snowflake")
def _anonymous_procedure(walk: Walk, found: re.Match[str]) -> int | None:
    end = _routine(walk, found)
    call = walk.source.find(words("CALL"), found.end(), end)
    return call.start() if call else end


@RULES.on("CREATE|ALTER", rf"{_CREATE}(?:TASK|EVENT|ALERT){_NAMED}", only="snowflake mysql")
def _task(walk: Walk, found: re.Match[str]) -> int:
    body = walk.source.find(rf";|{words('AS(?! USER)', 'DO', 'THEN')}", found.end())
    if body is None or body[0] == ";":
        return _statement_end(walk, found.end())
    walk.push(Kind.ROUTINE, single=True, header=Definition(walk.source.group(found, "name"), (), ()))
    return body.end()


@RULES.on(
    "CREATE|ALTER",
    rf"{_CREATE}(?:TRIGGER|RULE){_NAMED}[^;]{{0,2000}}?\b(?:ON\s+\w++\s+TO|ON) (?P<table><name>)",
)
@RULES.on("TRIGGER", rf"{_NAMED}[^;]{{0,2000}}?\bON (?P<table><name>)", only="oracle")
def _trigger(walk: Walk, found: re.Match[str]) -> int | None:
    source = walk.source
    body = source.find(rf";|{_TRIGGER_BODY.get(walk.family, _TRIGGER_BODY[''])}", found.end())
    if body is None or body[0] == ";":
        return None
    walk.push(
        Kind.ROUTINE, single=walk.family != "mssql", header=Definition(source.group(found, "name"), (), ())
    )
    rows = ["inserted", "deleted"] if walk.family == "mssql" else ["new", "old"]
    rows += [source.group(alias, 1) for alias in _ROW_ALIAS.finditer(source.bare, found.end(), body.start())]
    if found["table"] not in ("DATABASE", "SCHEMA", "ALL"):
        walk.emit(*(Hold(row, f"SELECT * FROM {source.group(found, 'table')}") for row in rows))
    if body[0].startswith("EXECUTE") and (function := compiled("~(<name>)").match(source.bare, body.end())):
        walk.emit(Call(source.group(function, 1)))
        walk.pop()
        return _statement_end(walk, body.end())
    if body[0].startswith("COMPOUND"):
        walk.push(Kind.DECLARATIONS)
    return body.start() if body[0] in ("DECLARE", "BEGIN", "CALL") else body.end()


_TRIGGER_BODY = {
    "mssql": words(r"(?<!EXECUTE\s)(?<!EXEC\s)AS"),
    "mysql": words(r"FOR EACH ROW(?: (?:FOLLOWS|PRECEDES) \w+)?"),
    "oracle": words("DECLARE", "BEGIN", "CALL", "COMPOUND TRIGGER"),
    "": words("EXECUTE (?:FUNCTION|PROCEDURE)", "DO(?: ALSO| INSTEAD)?", "BEGIN"),
}
