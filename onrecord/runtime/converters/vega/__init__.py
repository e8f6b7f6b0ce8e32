"""The Vega specification that an Altair chart compiles to, cut down to what its reader can see."""
