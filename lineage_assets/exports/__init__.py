"""Writes the graph for other tools, with one module for each format."""
