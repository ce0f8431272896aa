"""Word completion in the editor. The server counts words, and the browser ranks them."""
