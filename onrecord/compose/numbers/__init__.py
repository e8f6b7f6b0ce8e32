"""Numbers as text: formatting those that are computed, and finding those that were typed."""
