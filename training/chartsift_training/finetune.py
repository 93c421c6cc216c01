"""Fits an encoder to labelled examples, and saves it for Hugging Face and for ONNX."""

import json
import random
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer, PreTrainedModel, set_seed

from .export import TokenOutputs, export
from .loop import Loop, Rates, start_accelerator
from .losses import Example, Layout, loss_of
from .vary import MentionSwapper

SMALL_MODEL_RATE = 1.5e-4
LARGE_MODEL_RATE = 5e-5
# The new layer starts from noise, and would otherwise hold back the rest.
HEAD_RATE = 2e-3
EXAMPLES_SORTED_TOGETHER = 512
# Two for the texts of a pair, and the hints of src/engine/encoding/span-encoding.ts.
TOKEN_TYPES = 12


def size_of(example: Example) -> int:
    return sum(len(each["ids"]) for each in example["inputs"])


def batches_of(examples: list[Example], tokens: int) -> list[list[Example]]:
    """One epoch in random order. A batch's examples have like lengths, so that little is padding."""
    shuffled = random.sample(examples, len(examples))
    batches: list[list[Example]] = []
    for start in range(0, len(shuffled), EXAMPLES_SORTED_TOGETHER):
        batches.append([])
        for example in sorted(shuffled[start : start + EXAMPLES_SORTED_TOGETHER], key=size_of):
            if batches[-1] and (len(batches[-1]) + 1) * size_of(example) > tokens:
                batches.append([])
            batches[-1].append(example)
    return random.sample(batches, len(batches))


def batch_loss(model: nn.Module, core: PreTrainedModel, batch: list[Example], layout: Layout) -> Tensor:
    inputs = [each for example in batch for each in example["inputs"]]
    ids, types, mask = (
        pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(core.device)
        for rows in zip(*((each["ids"], each["types"], [1] * len(each["ids"])) for each in inputs), strict=True)
    )
    outputs = TokenOutputs(model, core)(ids, types, mask)[mask.bool()].float()
    parts = outputs.split([size_of(example) for example in batch])
    losses, counts = zip(*(loss_of(*pair, layout) for pair in zip(batch, parts, strict=True)), strict=True)
    return torch.stack(losses).sum() / sum(counts)


def load_model(base: str, labels: list[str], layout: Layout, window: int) -> PreTrainedModel:
    names = [*labels, *(f"link-{at}" for at in range(layout["ranks"] + 2 * layout["width"]))]
    config = AutoConfig.from_pretrained(base)
    if window > config.max_position_embeddings:
        raise ValueError(f"{base} reads at most {config.max_position_embeddings} tokens at once. Lower --window.")
    config.id2label = dict(enumerate(names))
    config.label2id = {name: at for at, name in enumerate(names)}
    # On a CPU, drawing this dropout takes longer than attention itself.
    config.attention_probs_dropout_prob = config.attention_dropout = 0.0
    model: PreTrainedModel = AutoModelForTokenClassification.from_pretrained(
        base, config=config, ignore_mismatched_sizes=True, dtype=torch.float32
    )
    # They are up to half of all weights, and a small gold set would move only the few words that it has.
    model.get_input_embeddings().requires_grad_(False)
    add_token_types(model)
    return model


def add_token_types(model: PreTrainedModel) -> None:
    """Makes room for the mapper's hints, which start out meaning nothing. DistilBERT has no types, and goes without."""
    embeddings = model.base_model.get_submodule("embeddings")
    known = getattr(embeddings, "token_type_embeddings", None)
    if known is None:
        return
    weights = torch.cat([known.weight, known.weight[:1].expand(TOKEN_TYPES - known.num_embeddings, -1)])
    types = embeddings.token_type_embeddings = nn.Embedding.from_pretrained(weights.detach(), freeze=False)
    model.config.type_vocab_size = TOKEN_TYPES
    # The hints learn as fast as the head. At that rate the first two types would upset all that the model knows.
    types.weight.register_hook(lambda gradient: gradient * (torch.arange(TOKEN_TYPES) > 1)[:, None].to(gradient))


def finetune(
    *,
    examples: str,
    base: str,
    labels: list[str],
    layout: Layout,
    window: int,
    epochs: int,
    batch_tokens: int,
    seed: int,
    checks: list[dict[str, list[int]]],
    out: str,
    rate: float | None = None,
    swaps_mentions: bool = False,
) -> list[list[float]] | None:
    """Returns PyTorch's outputs for the inputs in `checks`."""
    set_seed(seed)
    accelerator = start_accelerator()
    with Path(examples).open(encoding="utf-8") as lines:
        training: list[Example] = [json.loads(line) for line in lines]
    core = load_model(base, labels, layout, window)
    usual = SMALL_MODEL_RATE if core.config.hidden_size < 512 else LARGE_MODEL_RATE
    rates = Rates(rate or usual, max(rate or usual, HEAD_RATE))
    if "present" in training[0]:
        # A label is present if any token says so. Until taught otherwise, few should.
        nn.init.constant_(core.get_parameter("classifier.bias"), -8.0)
        # The head must first find the few words that tell. An encoder that learns with it settles on saying nothing.
        rates = Rates(rate or usual / 5, 10 * HEAD_RATE, body_waits=0.5)
    batches = [batch for _ in range(epochs) for batch in batches_of(training, batch_tokens)]
    vary = MentionSwapper(training, labels, window).vary if swaps_mentions else lambda example: example
    processes = accelerator.num_processes
    loop = Loop(accelerator, core, -(-len(batches) // processes), rates)
    for step in range(loop.steps):
        own = batches[(step * processes + accelerator.process_index) % len(batches)]
        loop.step(step, [list(map(vary, own))], lambda model, batch: batch_loss(model, core, batch, layout))
    accelerator.end_training()
    if not accelerator.is_main_process:
        return None
    core = accelerator.unwrap_model(loop.model, keep_fp32_wrapper=False).cpu().eval()
    core.save_pretrained(out)
    AutoTokenizer.from_pretrained(base).save_pretrained(out)
    return export(core, Path(out) / "onnx", checks)
