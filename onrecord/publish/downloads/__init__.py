"""What a reader can take away: a note's zip, its values and its tables."""
