"""Crawl, mine and resolve as plain functions over the store, and the workers that parse and bind."""
