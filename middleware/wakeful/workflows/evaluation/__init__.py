"""Measures the product's own results against labelled transcripts."""
