from lineage_assets.sql.text.lexicon import Lexicon
from lineage_assets.sql.text.source import Source


def repaired(source: Source, rules: Lexicon) -> str:
    return source.text.strip()
