"""The notebooks as a course: handing them out, running them and writing results up."""
