"""Read and write the file formats. Free of Django, so that file commands need no database."""
