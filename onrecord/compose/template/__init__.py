"""A note's Jinja, run on its results. It gives lines of Markdown, with a token for each value."""
