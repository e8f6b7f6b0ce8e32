"""`read_table`: a DataFrame from a file as people save it. It refuses rather than guess."""
