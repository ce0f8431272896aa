"""Erase who a person is, and keep what they did."""
