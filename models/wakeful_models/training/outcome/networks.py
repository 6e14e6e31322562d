"""The paper's ways to turn a session's message vectors into one logit, and their training."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from wakeful_models.core.arrays import Floats
from wakeful_models.outcome.message import SPEAKERS
from wakeful_models.outcome.weights import KEY_LIMIT
from wakeful_models.training.outcome.sessions import Sample, Session

HEADS = 4
_LAYER_COUNT = 4
_HIDDEN_SIZE = 48
_BATCH_SESSIONS = 32
_EPOCHS = 6
_MIN_STEPS = 60
_PADDING = -1
# Unit vectors are too short to learn from at an ordinary rate.
_SCALE = 10


class Network(nn.Module):
    learning_rate = 1e-3
    """The learning rate for Adam."""

    def __init__(self, centers: Tensor) -> None:
        super().__init__()
        self.centers = centers

    def forward(self, sessions: Sequence[Session]) -> Tensor:
        vectors = pad_sequence([torch.from_numpy(s.vectors) for s in sessions], True).float()
        speakers = pad_sequence([torch.from_numpy(s.speakers) for s in sessions], True, _PADDING)
        return self.pool(vectors.sub_(self.centers[speakers]).mul_(_SCALE), speakers)

    def pool(self, vectors: Tensor, speakers: Tensor) -> Tensor:
        raise NotImplementedError


class WeightedAverage(Network):
    learning_rate = 4e-3

    def __init__(self, centers: Tensor) -> None:
        super().__init__(centers)
        shape = (centers.shape[1], len(SPEAKERS), HEADS)
        self.keys = nn.Parameter(0.02 * torch.randn(shape))
        self.values = nn.Parameter(torch.zeros(shape))
        self.bias = nn.Parameter(torch.zeros(()))

    def pool(self, vectors: Tensor, speakers: Tensor) -> Tensor:
        parameters = torch.stack([self.keys, self.values], dim=-1)
        keys, values = torch.tensordot(vectors, parameters, dims=1).unbind(-1)
        is_other_speaker = speakers[..., None, None] != torch.arange(len(SPEAKERS))[:, None]
        shares = (
            keys.clamp(-KEY_LIMIT, KEY_LIMIT)
            .masked_fill(is_other_speaker, -math.inf)
            .softmax(dim=1)
        )
        averages: Tensor = (shares * values).sum(dim=1)
        return averages.mean(dim=2).sum(dim=1) + self.bias

    @torch.no_grad()
    def export_weights(self) -> tuple[Floats, Floats, float]:
        """Return keys, values and bias for uncentred vectors. Softmax is shift-invariant."""
        keys, values = (x.swapaxes(0, 1) * _SCALE for x in (self.keys, self.values / HEADS))
        bias = self.bias - (self.centers[..., None] * values).sum()
        return keys.numpy(), values.numpy(), float(bias)


class MeanPooling(Network):
    learning_rate = 4e-3

    def __init__(self, centers: Tensor) -> None:
        super().__init__(centers)
        self.out = nn.Linear(centers.shape[1], 1)

    def pool(self, vectors: Tensor, speakers: Tensor) -> Tensor:
        present = (speakers != _PADDING)[..., None]
        logits: Tensor = self.out((vectors * present).sum(dim=1) / present.sum(dim=1))
        return logits[:, 0]


class _DeepNetwork(Network):
    """Narrower than the paper's, so that it trains on a CPU."""

    learning_rate = 2e-3

    def __init__(self, centers: Tensor) -> None:
        super().__init__(centers)
        self.projection = nn.Linear(centers.shape[1], _HIDDEN_SIZE)
        self.speaker = nn.Embedding(len(SPEAKERS), _HIDDEN_SIZE)
        self.out = nn.Linear(_HIDDEN_SIZE, 1)

    def pool(self, vectors: Tensor, speakers: Tensor) -> Tensor:
        inputs = self.projection(vectors) + 0.3 * self.speaker(speakers.clamp(min=0))
        logits: Tensor = self.out(self.summarize(inputs, speakers == _PADDING))
        return logits[:, 0]

    def summarize(self, inputs: Tensor, padding: Tensor) -> Tensor:
        raise NotImplementedError


class Lstm(_DeepNetwork):
    def __init__(self, centers: Tensor) -> None:
        super().__init__(centers)
        self.lstm = nn.LSTM(_HIDDEN_SIZE, _HIDDEN_SIZE, _LAYER_COUNT, batch_first=True)

    def summarize(self, inputs: Tensor, padding: Tensor) -> Tensor:
        states: Tensor = self.lstm(inputs)[0]
        return states[torch.arange(len(states)), (~padding).sum(dim=1) - 1]


class Transformer(_DeepNetwork):
    def __init__(self, centers: Tensor) -> None:
        super().__init__(centers)
        self.class_vector = nn.Parameter(torch.zeros(_HIDDEN_SIZE))
        layer = nn.TransformerEncoderLayer(
            _HIDDEN_SIZE, 2, 2 * _HIDDEN_SIZE, dropout=0, batch_first=True
        )
        self.layers = nn.TransformerEncoder(layer, _LAYER_COUNT, enable_nested_tensor=False)

    def summarize(self, inputs: Tensor, padding: Tensor) -> Tensor:
        angles = torch.arange(inputs.shape[1])[:, None] * torch.logspace(0, -3, _HIDDEN_SIZE // 2)
        inputs = inputs + 0.3 * torch.cat([angles.sin(), angles.cos()], dim=1)
        inputs = torch.cat([self.class_vector.expand(len(inputs), 1, -1), inputs], dim=1)
        states: Tensor = self.layers(
            inputs, src_key_padding_mask=nn.functional.pad(padding, (1, 0))
        )
        return states[:, 0]


def fit_network[N: Network](network_type: type[N], sample: Sample) -> N:
    torch.manual_seed(0)
    centers = np.mean([session.averages for session in sample.sessions], axis=0) / 2
    network = network_type(torch.tensor(centers).reshape(len(SPEAKERS), -1))
    batch_count = math.ceil(len(sample.sessions) / _BATCH_SESSIONS)
    epochs = max(_EPOCHS, math.ceil(_MIN_STEPS / batch_count))
    train_module(network, network, sample, network.learning_rate, epochs, _BATCH_SESSIONS)
    return network.eval()


def train_module(
    module: nn.Module,
    logits: Callable[[list[Session]], Tensor],
    sample: Sample,
    learning_rate: float,
    epochs: int,
    batch_size: int,
) -> None:
    """Minimise the class-balanced log loss with Adam and a linearly decaying learning rate."""
    rng, sessions = np.random.default_rng(0), sample.sessions
    y_true, weights = (torch.tensor(x).float() for x in (sample.improved, sample.balance))
    sizes = np.log([len(session.speakers) for session in sessions])
    batches = []
    for _ in range(epochs):
        # Sessions of roughly one length share a batch, to spend little on padding.
        order = np.argsort(sizes + rng.normal(0, 0.5, len(sizes)))
        epoch_batches = np.array_split(order, math.ceil(len(order) / batch_size))
        batches += [epoch_batches[index].tolist() for index in rng.permutation(len(epoch_batches))]
    optimizer = torch.optim.Adam([p for p in module.parameters() if p.requires_grad], learning_rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for rows in batches:
        batch_logits = logits([sessions[row] for row in rows])
        binary_cross_entropy_with_logits(batch_logits, y_true[rows], weights[rows]).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


@torch.no_grad()
def predict_logits(
    logits: Callable[[list[Session]], Tensor], sessions: Sequence[Session], batch_size: int = 8
) -> Floats:
    starts = range(0, len(sessions), batch_size)
    return torch.cat([logits(list(sessions[i : i + batch_size])) for i in starts]).numpy()
