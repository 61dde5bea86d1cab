"""Charts as plain descriptions, which the browser draws on a page and `svg.py` draws in a report."""
