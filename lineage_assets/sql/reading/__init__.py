"""From sqlglot's trees to the nodes of an outline, one module for each kind of construct."""
