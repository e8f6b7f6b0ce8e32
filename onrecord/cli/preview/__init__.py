"""`serve`: the site in memory, rebuilt on every save. It writes neither site/ nor a record."""
