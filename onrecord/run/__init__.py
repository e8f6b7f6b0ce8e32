"""Step two: each note's script runs, or its earlier results are shown to be still true."""
