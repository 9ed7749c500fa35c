"""The DuckDB files: a locked working one, and the published one that readers open."""
