"""Across spaces: alignment, comparison, contrast, timelines and shuffled controls."""
