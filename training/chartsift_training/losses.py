"""What each kind of answer costs. src/engine/encoding/ reads the same outputs, a row for each token."""

from typing import TypedDict

import torch
from torch import Tensor
from torch.nn import functional

UNKNOWN = -1
# Most notes lack most labels.
WEIGHT_OF_PRESENT = 4


class Example(TypedDict, total=False):
    """`Example` in src/models/encoder/encoder-file.ts tells what these hold."""

    inputs: list[dict[str, list[int]]]
    tags: list[int]
    links: list[list[int]]
    options: list[list[int]]
    answer: int
    present: list[int]
    doubtful: list[int]


class Layout(TypedDict):
    """How many of a token's outputs are labels, and then ranks, a query and a key for links."""

    labels: int
    ranks: int
    width: int


def loss_of(example: Example, outputs: Tensor, layout: Layout) -> tuple[Tensor, int]:
    """The summed loss of an example's tokens, given end to end, and how many answers it sums."""
    labels, ranks, queries, keys = outputs.split([layout["labels"], layout["ranks"], *[layout["width"]] * 2], 1)

    def tensor(values: object) -> Tensor:
        return torch.tensor(values, device=outputs.device)

    if "tags" in example:
        tags = tensor(example["tags"])
        loss = functional.cross_entropy(labels, tags, ignore_index=UNKNOWN, reduction="sum", label_smoothing=0.02)
        if example.get("links"):
            value, anchor, rank, is_linked = tensor(example["links"]).T
            scores = ranks[value, rank] + (queries[value] * keys[anchor]).mean(1)
            loss = loss + functional.binary_cross_entropy_with_logits(scores, is_linked.float(), reduction="sum")
        return loss, len(tags)
    if "options" in example:
        scores = torch.stack([labels[start:end, 0].mean() for start, end in example["options"]])
    else:
        scores = labels.logsumexp(0)
    if "answer" in example:
        return functional.cross_entropy(scores, tensor(example["answer"])), 1
    present, weights = torch.zeros_like(scores), torch.ones_like(scores)
    weights[example["doubtful"]] = 0
    present[example["present"]] = 1
    weights[example["present"]] = WEIGHT_OF_PRESENT
    return functional.binary_cross_entropy_with_logits(scores, present, weights, reduction="sum"), 1
