"""`import`: a notebook or a post as a draft note and its script."""
