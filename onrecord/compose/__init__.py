"""Step three: a note and its results become HTML, and a list of all that it shows."""
