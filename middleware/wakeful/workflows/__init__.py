"""Orchestration of training and evaluation."""
