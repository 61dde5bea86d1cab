"""Run -> statistics, diagnostics, landscapes, races and sweeps."""
