def simplified(text: str, dialect: str) -> str | None:
    return None
