"""Corpora: reading, tokenising and inspecting them."""
