"""The notebooks as a course: running them."""
