"""Lessons: writing one, taking it, handing it in and checking the hand-ins."""
