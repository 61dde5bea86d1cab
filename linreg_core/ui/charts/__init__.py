"""What the browser is sent to draw, and in static/ the code that draws it."""
