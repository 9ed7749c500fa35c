from datetime import date

import pytest

from lineage_assets.config import documents
from lineage_assets.config.documents import expand, read_yaml
from lineage_assets.config.loading import load_config
from lineage_assets.model.errors import ConfigError

ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
ALIAS_TOWER = "a0: &a0 []\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(500))


def saved(folder, content):
    path = folder / "lineage.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_any_usual_encoding_is_read(tmp_path, encoding):
    content = "---\r\nname: café €\r\n---\r\n".encode(encoding)
    assert read_yaml(saved(tmp_path, content)) == {"name": "café €"}


@pytest.mark.parametrize(
    "text", ["0123", "no", "on", "1.10", "12:30", "1_000", "0x1F", "2026-13-45", "=", "9" * 5000]
)
def test_a_value_that_yaml_would_change_stays_as_typed(tmp_path, text):
    assert read_yaml(saved(tmp_path, f"key: {text}")) == {"key": text}


def test_plain_values_keep_their_types_and_merges_may_be_overridden(tmp_path):
    found = read_yaml(saved(tmp_path, "a: &a {x: 12, y: 0.5, z: True}\nb: {<<: *a, x: 2026-01-02, w: ~}"))
    assert found["b"] == {"x": date(2026, 1, 2), "y": 0.5, "z": True, "w": None}


def test_the_settings_convert_what_stayed_text(tmp_path):
    connection = "{connector: mysql, threads: 08, process_view_lineage: no}"
    text = f"start_date: 2026-01-01\nconnections:\n  no: {connection}"
    found = load_config(saved(tmp_path, text)).connections["no"]
    assert (found.threads, found.process_view_lineage) == (8, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "a:\n  password: hunter2\n  password: hunter2",
            "line 3: the key `password` is a duplicate of the one on line 2",
        ),
        ("a: 1\npassword: !hunter2", "line 2: a value starts with `!`"),
        ("a: 1\npassword: *hunter2", r"line 2: a value starts with `\*`"),
        ("a: 1\npassword: @hunter2", "line 2: not valid YAML"),
        ("a: 1\npassword: x: hunter2", "line 2: not valid YAML"),
        ('password: "hunter2\na: 1\n', "from line 1"),
        ('path: "C:\\Users\\hunter2"', "line 1: .* Use single quotes"),
        ("a:\n\tpassword: hunter2", "line 2: it is indented with a tab"),
        ("a: 1\npassword: hunter2\x07", "line 2: there is a control character"),
        ("a: !!python/name:hunter2", "line 1: a value starts with `!`"),
        ("a: {[hunter2]: 1}", "line 1: not valid YAML"),
        ("a: 1\n---\nb: hunter2", "2 YAML documents"),
        ("a: &a [*a]", "no such anchor"),
        ("[" * 100_000, "nest"),
        (ALIAS_TOWER, "nested over the limit"),
        (ALIAS_BOMB, "aliases expand to over the limit"),
    ],
    ids=range(16),
)
def test_a_bad_file_is_refused_with_its_line_and_without_its_values(tmp_path, text, cause):
    with pytest.raises(ConfigError, match=cause) as refusal:
        read_yaml(saved(tmp_path, text))
    assert "hunter2" not in str(refusal.value)


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_BYTES", 10)
    with pytest.raises(ConfigError, match="over the limit"):
        read_yaml(saved(tmp_path, "key: a long value"))


def test_a_variables_value_is_never_read_as_yaml(monkeypatch):
    monkeypatch.setenv("PASSWORD", "*a: ${B}")
    assert expand({"a": ["${PASSWORD}", "$${PASSWORD}"]}, "") == {"a": ["*a: ${B}", "${PASSWORD}"]}
