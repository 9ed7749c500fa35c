"""The `lineage-assets` command: thin shells over the pipeline and the graph."""


def main() -> None:
    # Imported here because every worker process imports this module again.
    from lineage_assets.cli.app import app

    app()
