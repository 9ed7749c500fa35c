"""Histories in which a row is not simply a statement: server logs, text in pieces, scripts and children.

Each step keeps the file's own columns, for `filter_condition`, and adds what it derives by our names.
"""

from collections.abc import Callable

import polars as pl

from lineage_assets.connectors.files.fields import Fields, from_hex
from lineage_assets.connectors.files.histories import ID, PARENT, TEXT
from lineage_assets.connectors.files.parts import LINE, name_key
from lineage_assets.connectors.files.rows import RowFile
from lineage_assets.model.problems import Reason

Step = Callable[[Fields], pl.DataFrame]

_POSTGRES_PREFIX = r"^(?:duration: [\d.]+ ms +)?(?:statement|execute (?:<unnamed>|[^\s:]+)): "
_MYSQL_USE = r"(?is)^\s*(?:/\*.*?\*/\s*)*use[\s`]+([^`;]*[^`;\s])`?[\s;]*$"
_PIECE_WIDTHS = (200, 4000)


def step_for(file: RowFile, fields: Fields, dialect: str) -> Step | None:
    """`fields` are the file's first rows."""
    if fields.has("error_severity") and fields.has("message"):
        return _PostgresLog(file)
    if fields.has("command_type") and fields.has("argument"):
        return _GeneralLog()
    if dialect == "redshift":
        return _Pieces(file) if fields.has("sequence") else _with_line_breaks
    if dialect == "mysql" and fields.has("sql_text"):
        return lambda part: _with_ours(part, query_text=from_hex(part.exact(*TEXT)))
    if dialect == "bigquery" and fields.has("job_id", "jobReference.jobId"):
        return _Scripts(file)
    return None


def _with_ours(fields: Fields, **columns: pl.Expr) -> pl.DataFrame:
    """Adds the columns, in place of any that the file has by the same name in another spelling."""
    keys = set(map(name_key, columns))
    added = fields.rows.with_columns(**{f"#{name}": value for name, value in columns.items()})
    replaced = [name for name in fields.rows.columns if name_key(name) in keys]
    return added.drop(pl.selectors.by_name(replaced)).rename({f"#{name}": name for name in columns})


def _column(fields: Fields, value: pl.Expr) -> pl.Series:
    return fields.rows.with_columns(value.alias("#value"))["#value"]


class _PostgresLog:
    """csvlog and jsonlog. `log_statement` writes a statement before it runs, so an ERROR row may follow."""

    def __init__(self, file: RowFile) -> None:
        events = pl.concat(map(self._events, file.fields()))
        following = {name: pl.col(name).shift(-1).over("session") for name in ("is_error", "text")}
        is_same = following["text"].is_null() | (following["text"] == pl.col("text"))
        self._failed = events.filter("is_early", following["is_error"], is_same)[LINE].implode()

    def __call__(self, fields: Fields) -> pl.DataFrame:
        number = fields.optional("session_line_num", "line_num")
        identity = pl.concat_str(fields.optional("session_id"), number, separator=":")
        rows = _with_ours(fields, query_id=identity, query_text=self._text(fields))
        return rows.filter(pl.col("query_text").str.contains(r"\S"), ~pl.col(LINE).is_in(self._failed))

    @staticmethod
    def _text(fields: Fields) -> pl.Expr:
        message = fields.exact("message")
        is_statement = (fields.word("error_severity") == "log") & message.str.contains(_POSTGRES_PREFIX)
        return pl.when(is_statement).then(message.str.replace(_POSTGRES_PREFIX, ""))

    def _events(self, fields: Fields) -> pl.DataFrame:
        text, is_error = self._text(fields), fields.word("error_severity").is_in(["error", "fatal", "panic"])
        subject = pl.when(is_error).then(fields.name("statement", "query")).otherwise(text.str.strip_chars())
        return fields.rows.filter(is_error | text.is_not_null()).select(
            LINE,
            session=fields.optional("session_id"),
            text=pl.when(subject.is_not_null()).then(subject.hash()),
            is_error=is_error,
            is_early=~is_error & ~fields.exact("message").str.starts_with("duration"),
        )


class _GeneralLog:
    """MySQL's general_log names no database, so each thread's is replayed from its Connect and USE rows."""

    def __init__(self) -> None:
        self._current: dict[str | None, str] = {}

    def __call__(self, fields: Fields) -> pl.DataFrame:
        command, text = (
            fields.word("command_type"),
            pl.lit(_column(fields, from_hex(fields.exact("argument")))),
        )
        thread = fields.optional("thread_id").fill_null("")
        change = pl.coalesce(
            pl.when(command.is_in(["connect", "change user"])).then(
                text.str.extract(r" on (.*?)(?: using .*)?$").fill_null("")
            ),
            pl.when(command == "init db").then(text),
            pl.when(command == "query").then(text.str.extract(_MYSQL_USE)),
        )
        changes = fields.rows.select(LINE, thread=thread, change=change)
        before = pl.col("thread").replace_strict(self._current, default=None, return_dtype=pl.String)
        schema = changes.select(pl.col("change").forward_fill().over("thread").fill_null(before)).to_series()
        self._current |= dict(changes.drop_nulls("change").select("thread", "change").iter_rows())
        is_statement = _column(fields, command.is_in(["query", "execute"]))
        return _with_ours(fields, query_text=text, schema_name=pl.lit(schema)).filter(is_statement)


def _line_breaks(text: pl.Expr) -> pl.Expr:
    """Redshift's views give a line break as a backslash and an n."""
    unescaped = text.str.replace_many({"\\\\": "\\\\", "\\n": "\n", "\\r": "\r"})
    return pl.when(text.str.contains("\n", literal=True)).then(text).otherwise(unescaped)


def _with_line_breaks(fields: Fields) -> pl.DataFrame:
    """The history view alone holds only a statement's first piece."""
    text = fields.exact(*TEXT)
    is_cut = (text.str.len_chars() == _PIECE_WIDTHS[-1]) | (text.str.len_bytes() == _PIECE_WIDTHS[-1])
    fault = pl.when(is_cut).then(pl.lit(Reason.TRUNCATED_TEXT.value))
    whole = _line_breaks(text.str.strip_chars_end())
    return _with_ours(fields, query_id=_redshift_id(fields), query_text=whole, text_fault=fault)


def _redshift_id(fields: Fields) -> pl.Expr:
    """In the STL views, `query` is a number."""
    return fields.optional(*ID, *(["query"] if fields.has("querytxt", "text") else []))


class _Pieces:
    """SYS_QUERY_TEXT and STL_QUERYTEXT, in any order. A statement is held until its last piece has come."""

    def __init__(self, file: RowFile) -> None:
        keys = pl.concat(fields.rows.select(LINE, self._key(fields)) for fields in file.fields())
        self._ends = keys.group_by("#key").agg(pl.col(LINE).max().alias("#end"))
        self._held = pl.DataFrame()

    @staticmethod
    def _key(fields: Fields) -> pl.Expr:
        """The views of DDL and utility statements have no id."""
        fallback = pl.concat_str(
            fields.name("xid", "transaction_id"), fields.name("start_time"), separator="/"
        )
        return pl.coalesce(_redshift_id(fields), fallback, "#" + pl.col(LINE).cast(pl.String)).alias("#key")

    def __call__(self, fields: Fields) -> pl.DataFrame:
        piece, sequence = fields.exact("text", *TEXT).fill_null(""), fields.number("sequence").fill_null(0)
        rows = fields.rows.with_columns(self._key(fields), piece.alias("#piece"), sequence.alias("#sequence"))
        rows = pl.concat([self._held, rows.join(self._ends, on="#key")], how="diagonal_relaxed")
        is_complete = pl.col("#end") <= fields.rows[LINE].max()
        self._held = rows.filter(~is_complete)
        return self._stitched(Fields(fields.path, self._grouped(rows.filter(is_complete))))

    @staticmethod
    def _grouped(rows: pl.DataFrame) -> pl.DataFrame:
        piece, sequence = pl.col("#piece"), pl.col("#sequence")
        size = piece.str.len_bytes()
        width = pl.when(piece.str.len_chars().max() > _PIECE_WIDTHS[0]).then(_PIECE_WIDTHS[1])
        # An export may have trimmed the blanks at the end of a piece.
        padded = pl.when(size < width.otherwise(_PIECE_WIDTHS[0])).then(piece + " ").otherwise(piece)
        ordered = rows.unique(["#key", "#sequence"], keep="first").sort("#sequence")
        return ordered.group_by("#key").agg(
            pl.exclude("#key", "#piece", "#sequence", "#end").first(),
            padded.str.join("").alias("#whole"),
            ((sequence.min() > 0) | (sequence.max() >= pl.len())).alias("#gap"),
        )

    @staticmethod
    def _stitched(fields: Fields) -> pl.DataFrame:
        rows = _with_ours(
            fields,
            query_id=pl.when(~pl.col("#key").str.starts_with("#")).then("#key"),
            query_text=_line_breaks(pl.col("#whole").str.strip_chars_end()),
            text_fault=pl.when(pl.col("#gap")).then(pl.lit(Reason.TRUNCATED_TEXT.value)),
        )
        return rows.drop("#key", "#whole", "#gap").sort(LINE)


class _Scripts:
    """A BigQuery script counts through its child jobs where the file has them, and else as a whole."""

    def __init__(self, file: RowFile) -> None:
        parents = (
            _column(fields, fields.optional(*PARENT)).drop_nulls().unique() for fields in file.fields()
        )
        self._parents = pl.concat(parents).implode()

    def __call__(self, fields: Fields) -> pl.DataFrame:
        return fields.rows.filter(~fields.optional(*ID).is_in(self._parents).fill_null(False))
