"""What goes into a paper: its methods section, and its table of findings."""
