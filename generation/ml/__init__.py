"""Models, training and decoding. Free of Django, so that it runs on a bare GPU host."""
