"""SQL as text, before any parser: tokens, masking, fingerprints, splitting and repair."""
