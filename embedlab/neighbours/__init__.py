"""Neighbourhood PCA and k-means, and rejection."""
