"""Catalogs and query logs that were exported to files, in the forms that people and tools save them."""
