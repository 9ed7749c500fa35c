"""Crawlers and miners of live systems, each on its own optional driver."""
