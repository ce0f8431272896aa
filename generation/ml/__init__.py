"""Models, training and decoding. Free of Django, so that it runs on a bare GPU host."""

import os

# ONNX Runtime reports its use to its maker, unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
