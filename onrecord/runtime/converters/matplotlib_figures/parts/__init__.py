"""All that a matplotlib figure was given to draw, as the parts by which the record knows it."""
