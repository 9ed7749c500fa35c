"""From SQL text to an outline, and from outlines and schemas to column flow. Pure: no store, no I/O."""
