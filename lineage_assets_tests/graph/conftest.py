from lineage_assets_tests.graph.estates import demo, tangle  # noqa: F401
