"""How the assets are run and checked."""

from lineage_assets.config.fields import Settings


class Checks(Settings):
    pass
