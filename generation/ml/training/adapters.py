"""LoRA adapters over a RoBERTa encoder."""

from pathlib import Path
from typing import Any

from peft import LoraConfig, get_peft_model

ENCODER_LINEARS = r".*encoder\.layer\.\d+\..*(query|key|value|dense)"


def add(network: Any, rank: int) -> Any:
    """Freeze the network and give it an adapter, in place. The result is only for `save`."""
    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=ENCODER_LINEARS)
    return get_peft_model(network, config)


def save(adapted: Any, out: Path) -> None:
    adapted.half().save_pretrained(out, save_embedding_layers=False)
    (out / "README.md").unlink(missing_ok=True)  # peft's blank model card
