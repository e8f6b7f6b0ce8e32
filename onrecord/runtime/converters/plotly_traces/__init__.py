"""The traces of a Plotly chart, cut down to what its reader can see."""
