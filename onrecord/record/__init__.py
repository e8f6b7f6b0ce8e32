"""Step four: what each page shows now is compared with what its readers were shown."""
