"""Parts of the Lessons page, and what a lesson adds to the other pages."""
