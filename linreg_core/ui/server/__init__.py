"""One process for all visitors: start-up, routes, the shell around each page, and shared capacity."""
