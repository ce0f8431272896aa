"""Fine-tune a text model with transformers' Trainer, keeping the epoch that validates best."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch.utils.data import DataLoader
from transformers import DataCollatorForSeq2Seq, PrinterCallback, Trainer, TrainingArguments
from transformers.trainer import TRAINER_STATE_NAME
from transformers.trainer_pt_utils import DistributedLengthGroupedSampler
from transformers.trainer_utils import sort_checkpoints

from generation.ml import pretrained
from generation.ml.options import ModelError
from generation.ml.text_models import verbatim
from generation.ml.text_models.callback import ReportingCallback
from generation.ml.text_models.examples import Example
from generation.ml.text_models.model import TextModel
from generation.ml.text_models.multi_view.network import NEW_WEIGHTS
from generation.ml.text_models.multi_view.segmenter import Segmenter
from generation.ml.text_models.prompts import Family
from generation.ml.text_models.settings import DIRECTIONS, Decoding, TrainedTasks, Tuning
from generation.ml.text_models.tokens import TaskFormat
from generation.ml.training import curves, optimising
from generation.ml.training.curves import Curve, Watcher

Features = dict[str, list[int]]

IGNORED = -100  # a label that adds nothing to the loss
LEARNING_RATE, LEARNING_RATE_OF_T5 = 5e-5, 3e-4
# As Multi-view's authors train it. Its new layers start from nothing, so they learn faster.
MULTI_VIEW = Tuning(learning_rate=3e-5, label_smoothing=0.1)
LEARNING_RATE_OF_NEW_LAYERS = 1e-3
WARMUP_SHARE = 0.05
MAX_TOKENS_KEPT = 4000  # of a batch
FINGERPRINT_FILE = "fingerprint"


def train(
    examples: Sequence[Example],
    out: Path,
    *,
    base: str,
    task: str,
    decoding: Decoding,
    tuning: Tuning,
    watcher: Watcher,
) -> Curve:
    """`decoding` is for the main `task`. Any other among the examples takes the defaults."""
    model = TextModel(base, for_training=True, multi_view=bool(tuning.sentence_encoder))
    if tuning.sentence_encoder and not model.segmenter:
        watcher.tell("Learning the stages of the chats.")
        model.segmenter = Segmenter(tuning.sentence_encoder)
        model.segmenter.fit([e.source for e in examples if e.task == task and not e.is_validation])
        model.network.get_submodule(NEW_WEIGHTS).reset(tuning.seed)
    task_formats = {}
    for name in sorted({example.task for example in examples}):
        asked = decoding if name == task else Decoding(language=decoding.language)
        asked = model.trained.completing(name, asked)
        task_formats[name] = TaskFormat(model.tokens, name, asked, is_trained=True)
    training, validation = _encode(examples, model, task_formats, watcher)
    is_t5 = model.tokens.family is Family.T5
    usual = Tuning(learning_rate=LEARNING_RATE_OF_T5 if is_t5 else LEARNING_RATE)
    recipe = asdict(MULTI_VIEW if model.segmenter else usual) | _given(asdict(tuning))
    tuning = Tuning(**recipe)
    if tuning.label_smoothing and model.tokens.is_causal:
        raise ModelError("label smoothing is for encoder-decoder models")
    facts = {"base": base, "base_revision": model.revision, "recipe": _given(recipe)}

    folder = out.resolve() / curves.TRAINER_FOLDER
    checkpoint = _resumable(folder, optimising.fingerprint(facts, training, validation))
    progress = ReportingCallback(watcher)
    model.tokens.tokenizer.padding_side = "right"
    trainer = _RepeatableTrainer(
        model=model.network,
        args=_arguments(folder, tuning, model.network.device, is_t5=is_t5),
        data_collator=DataCollatorForSeq2Seq(model.tokens.tokenizer, model.network),
        optimizers=(_optimiser(model, tuning), None),
        train_dataset=training,
        eval_dataset=sorted(validation, key=lambda features: len(features["input_ids"])),
        callbacks=[progress],
    )
    trainer.remove_callback(PrinterCallback)
    try:
        trainer.train(resume_from_checkpoint=checkpoint)
    except (RuntimeError, MemoryError) as error:
        if not pretrained.is_out_of_memory(error):
            raise
        raise ModelError("out of memory; lower --batch-size or --max-source-tokens") from error

    steps = [step for step, _ in progress.curve.held_out]
    best_epoch = steps.index(trainer.state.best_global_step) + 1
    watcher.tell(
        f"Keeping epoch {best_epoch} of {tuning.epochs}, "
        f"whose validation loss is {trainer.state.best_metric:.3f}."
    )
    model.network.config.use_cache = True  # Trainer turned it off
    model.network.save_pretrained(out)
    model.tokens.tokenizer.save_pretrained(out)
    if model.segmenter:
        model.segmenter.save(out)
    trained = model.trained.tasks | {
        name: task_format.decoding for name, task_format in task_formats.items()
    }
    TrainedTasks(task if task in DIRECTIONS else None, trained).save(out)
    counts = {"examples": len(training), "validation": len(validation), "best_epoch": best_epoch}
    curves.finish(out, progress.curve, facts | counts)
    shutil.rmtree(folder)
    return progress.curve


def features(source: list[int], target: list[int], *, is_causal: bool) -> Features:
    if is_causal:  # it reads both as one text, and is to learn only the second
        return {"input_ids": source + target, "labels": [IGNORED] * len(source) + target}
    return {"input_ids": source, "labels": target}


def _encode(
    examples: Sequence[Example],
    model: TextModel,
    task_formats: dict[str, TaskFormat],
    watcher: Watcher,
) -> tuple[list[Features], list[Features]]:
    training: list[Features] = []
    validation: list[Features] = []
    cut = too_long = 0
    for example in examples:
        task_format, texts = task_formats[example.task], [example.source, example.target]
        if is_translation := example.task not in DIRECTIONS:
            texts = [verbatim.split(text, task_format.tokens.can_spell).words for text in texts]
        if not all(texts):
            continue
        source, was_cut = task_format.source(texts[0], model.views(texts[0]))
        target = task_format.target(texts[1])
        # A cut target would teach the model to stop early, and a cut original to invent text.
        if len(target) > task_format.max_new_tokens or (was_cut and is_translation):
            too_long += 1
            continue
        cut += was_cut
        side = validation if example.is_validation else training
        side.append(features(source, target, is_causal=task_format.tokens.is_causal))
    if cut:
        watcher.tell(f"Cut to fit --max-source-tokens: {cut:,} of the texts to summarise.")
    if too_long:
        watcher.tell(f"Left out for --max-new-tokens or --max-source-tokens: {too_long:,}.")
    if not training or not validation:
        raise ModelError(f"no example is left to {'validate' if training else 'train'} on")
    watcher.tell(f"Examples for training: {len(training):,}. For validation: {len(validation):,}.")
    return training, validation


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _optimiser(model: TextModel, tuning: Tuning) -> torch.optim.Optimizer | None:
    """None leaves it to Trainer, whose own is the same but with one rate."""
    if not model.segmenter:
        return None
    weights = dict(model.network.named_parameters())
    new = [weights.pop(name) for name in list(weights) if name.startswith(NEW_WEIGHTS)]
    groups: list[dict[str, Any]] = [
        {"params": [*weights.values()]},
        {"params": new, "lr": LEARNING_RATE_OF_NEW_LAYERS},
    ]
    return torch.optim.AdamW(groups, tuning.learning_rate or 0, weight_decay=0, fused=True)


def _resumable(folder: Path, fingerprint: str) -> str | None:
    """The last checkpoint that was written to its end, if there is one."""
    folder.mkdir(parents=True, exist_ok=True)
    whole = [c for c in sort_checkpoints(str(folder)) if (Path(c) / TRAINER_STATE_NAME).exists()]
    if not whole:
        (folder / FINGERPRINT_FILE).write_text(fingerprint)
        return None
    if (folder / FINGERPRINT_FILE).read_text() != fingerprint:
        raise optimising.another_run(folder.parent)
    return str(whole[-1])


def _arguments(
    folder: Path, tuning: Tuning, device: torch.device, *, is_t5: bool
) -> TrainingArguments:
    precision = optimising.precision(device)
    return TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=tuning.epochs,
        per_device_train_batch_size=tuning.batch_size,
        per_device_eval_batch_size=tuning.batch_size,
        learning_rate=tuning.learning_rate,
        label_smoothing_factor=tuning.label_smoothing or 0.0,
        warmup_steps=WARMUP_SHARE,
        seed=tuning.seed % 2**32,
        eval_strategy="epoch",
        save_strategy="epoch",
        save_total_limit=2,
        load_best_model_at_end=True,
        prediction_loss_only=True,
        use_cpu=device.type == "cpu",
        dataloader_pin_memory=device.type != "cpu",
        bf16=precision == torch.bfloat16,
        fp16=precision == torch.float16 and not is_t5,  # whose activations overflow it
        logging_steps=1,
        logging_nan_inf_filter=False,
        disable_tqdm=True,
        report_to="none",
    )


class _RepeatableTrainer(Trainer):  # type: ignore[misc]
    def training_step(self, model: Any, inputs: Any, *others: Any, **named: Any) -> Any:
        """A batch of long texts computes its layers twice, in place of keeping their results.

        The gradient is the same. Attention's memory grows with the square of the length, so one
        such batch would otherwise take several times as much as all the others.
        """
        network, is_large = self.model, inputs["input_ids"].numel() > MAX_TOKENS_KEPT
        if not (is_large and network.supports_gradient_checkpointing):
            return super().training_step(model, inputs, *others, **named)
        network.activation_checkpointing_enable({"use_reentrant": False})
        try:
            return super().training_step(model, inputs, *others, **named)
        finally:
            network.activation_checkpointing_disable()
            network.disable_input_require_grads()

    def get_train_dataloader(self) -> Any:
        """Batches of similar length, in an order that follows from the seed and the epoch alone.

        Trainer's own grouping draws on torch's global state, so a run that resumed within an
        epoch would see some examples twice and others never.
        """
        sampler = DistributedLengthGroupedSampler(
            self.args.train_batch_size,
            lengths=[len(one["input_ids"]) + len(one["labels"]) for one in self.train_dataset],
            num_replicas=1,
            rank=0,
            seed=self.args.seed,
        )
        loader = DataLoader(
            self.train_dataset,
            self.args.train_batch_size,
            sampler=sampler,
            collate_fn=self.data_collator,
            pin_memory=self.args.dataloader_pin_memory,
        )
        return self.accelerator.prepare(loader)
