"""Typing the columns: from text cells to numbers, dates or text."""
