"""Tables and charts that a lead can take into a paper. `templatetags/reports.py` draws them."""
