"""Step five: the pages, feed and downloads. It is the only step that writes site/."""
