"""Analyses: plain functions of a space that return pandas."""
