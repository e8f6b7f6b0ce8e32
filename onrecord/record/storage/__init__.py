"""Records as files: on disk, in git, and in the formats of earlier releases."""
