"""Tables and charts that a lead can take into a paper. `templatetags/exhibits.py` draws them."""
