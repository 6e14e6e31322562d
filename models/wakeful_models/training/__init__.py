"""Fitting models. Nothing here is imported while serving."""
