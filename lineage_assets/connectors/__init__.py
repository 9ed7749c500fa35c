"""One module for each source of catalogs and history, behind the protocol in `protocol`."""
