"""Readers of vector files. Each gives blocks of words and rows."""
