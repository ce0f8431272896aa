"""One way in for files, whether they come by the browser, the API or a command."""
