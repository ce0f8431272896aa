"""Name the device that a worker will use, without loading torch or starting CUDA here."""

import ctypes
import subprocess
import sys

ASK_TORCH = """
import torch
print(torch.cuda.get_device_name() if torch.cuda.is_available() else "CPU")
"""


def is_gpu(description: str) -> bool:
    return description not in ("", "CPU", "Unknown")


def describe() -> str:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:  # no driver, so there is no need to spend seconds on torch
        return "CPU"
    # Only torch knows whether its build can use the card, and which card is visible to it.
    try:
        asked = subprocess.run(
            [sys.executable, "-c", ASK_TORCH], capture_output=True, check=True, timeout=300
        )
    except (OSError, subprocess.SubprocessError):
        return "Unknown"
    return asked.stdout.decode().strip().rpartition("\n")[2][:100]
