"""An experiment is everything on screen as plain data: it can be a link, a file or a lesson."""
