"""Statistics over votes. Free of Django. A value that is undefined is None, never NaN."""
