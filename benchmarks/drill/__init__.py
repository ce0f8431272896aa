"""Simulated annotators work on while each part of a deployment is killed."""
