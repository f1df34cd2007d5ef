"""The notebooks as a course: handing them out, running them and checking the exercises."""
