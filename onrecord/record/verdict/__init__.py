"""Whether anything computed differs between a recorded page and a new one."""
