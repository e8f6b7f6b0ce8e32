"""A matplotlib figure as a drawing for the page, and as what it plots for the record."""
