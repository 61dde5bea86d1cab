"""Finding the table in a grid of cells: its header, its rows of data and what to skip."""
