"""Taking what should never have been public out of every earlier version and notice."""
