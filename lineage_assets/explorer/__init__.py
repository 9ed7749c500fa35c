"""The lineage explorer: a JSON API over the graph, and the page that draws it."""
