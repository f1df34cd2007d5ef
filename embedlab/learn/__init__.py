"""Recipes, their trainers, ensembles of runs, and tests of a model's quality."""
