"""Where spaces, word lists and tables come from."""
