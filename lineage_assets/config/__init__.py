"""Validated settings: our own file, and Collate's workflow files."""
