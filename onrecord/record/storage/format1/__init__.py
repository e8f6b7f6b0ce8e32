"""Format 1, which filed each value under its name. Only `opening.open_record` calls this."""
