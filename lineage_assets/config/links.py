"""A rule that links tables of two connections by their names."""

from lineage_assets.config.fields import Name, Settings


class LinkSide(Settings):
    connection: str


class Link(Settings):
    name: Name
    source: LinkSide
    target: LinkSide
