"""Writes the fine-tuned encoder as a fused int8 ONNX graph, with only the tokens in use."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from sentencepiece import sentencepiece_model_pb2

from ...languages import languages
from ...models.encoder import GRAPH, TOKENS, UNKNOWN
from ...models.folder import Array
from ...text.language import script_of

# With seven bits no sum of two products overflows 16 bits, as it would without VNNI.
WEIGHT_STEPS = 63
MAX_TOKENS = 80_000

_TABLE_STEPS = 31
_FUSED = "com.microsoft"
_EPSILON = 1e-12


class _Graph:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = dict(weights)
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def add(self, operator: str, *inputs: str, domain: str = _FUSED, **settings: Any) -> str:
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **settings))
        return output

    def dense(self, values: str, *names: str) -> str:
        matrix, bias = (
            np.concatenate([self.weights[f"{name}.{part}"] for name in names]).T
            for part in ("weight", "bias")
        )
        scales = np.abs(matrix).max(axis=0) / WEIGHT_STEPS
        rounded = np.round(matrix / scales).astype(np.int8)
        constants = map(self.constant, (rounded, scales, np.zeros(len(scales), np.int8), bias))
        return self.add("DynamicQuantizeMatMul", values, *constants)

    def normalised(self, values: str, skipped: str, name: str) -> str:
        gains = (self.constant(self.weights[f"{name}.LayerNorm.{p}"]) for p in ("weight", "bias"))
        # Not Add, or it would be fused into SkipLayerNormalization, which takes twice as long.
        total = self.add("Sum", values, skipped, domain="")
        return self.add("LayerNormalization", total, *gains, domain="", epsilon=_EPSILON)

    def embedded(self, tokens: str) -> str:
        places = self.weights["embeddings.position_embeddings.weight"]
        places = places + self.weights["embeddings.token_type_embeddings.weight"][0]
        length = self.add("Shape", tokens, domain="", start=1, end=2)
        zero, one = (self.constant(np.array([number])) for number in (0, 1))
        used = self.add("Slice", self.constant(places[None, :128]), zero, length, one, domain="")
        return self.normalised(tokens, used, "embeddings")

    def layer(self, values: str, name: str, heads: int) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.nodes.append(helper.make_node("Split", [self.dense(values, *parts)], parts, axis=2))
        attended = self.add("MultiHeadAttention", *parts, num_heads=heads)
        output = f"{name}.attention.output"
        values = self.normalised(self.dense(attended, f"{output}.dense"), values, output)
        hidden = self.add("Gelu", self.dense(values, f"{name}.intermediate.dense"))
        return self.normalised(self.dense(hidden, f"{name}.output.dense"), values, f"{name}.output")


def _graph(weights: Mapping[str, Array], layers: int, heads: int) -> bytes:
    graph = _Graph(weights)
    states = [graph.embedded("tokens")]
    for number in range(layers):
        states.append(graph.layer(states[-1], f"encoder.layer.{number}", heads))
    middle = states[layers // 2]
    means = (
        graph.add("ReduceMean", s, domain="", axes=[1], keepdims=0) for s in (states[-1], middle)
    )
    vector = graph.add("Concat", *means, domain="", axis=1)
    tokens, *outputs = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
        for name in ("tokens", vector, middle)
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [tokens], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def _kept_pieces(pieces: list[Any], counts: Counter[int]) -> list[int]:
    """The special ones and every letter of our scripts, then the most used, then the likeliest."""
    scripts = {None, *(script for own in languages().values() for script in own.scripts)}
    ours = [n for n, p in enumerate(pieces) if scripts.issuperset(map(script_of, p.piece))]
    ranked = sorted(
        ours,
        key=lambda n: (
            n >= UNKNOWN and len(pieces[n].piece) > 1,
            -min(counts[n], 2),
            -pieces[n].score,
        ),
    )
    return sorted(ranked[:MAX_TOKENS])


def write_encoder(folder: Path, encoder: Any, tokenizer: bytes, counts: Counter[int]) -> None:
    """What `Encoder` serves. `counts` says how often each piece occurs in the training texts."""
    weights = {name: value.numpy() for name, value in encoder.state_dict().items()}
    shape = encoder.config.num_hidden_layers, encoder.config.num_attention_heads
    (folder / GRAPH).write_bytes(_graph(weights, *shape))
    proto = sentencepiece_model_pb2.ModelProto.FromString(tokenizer)  # type: ignore[attr-defined]
    pieces = list(proto.pieces)
    kept = _kept_pieces(pieces, counts)
    del proto.pieces[:]
    proto.pieces.extend(pieces[number] for number in kept)
    table = weights["embeddings.word_embeddings.weight"][[0, *(number + 1 for number in kept)]]
    scales = np.abs(table).max(axis=1, keepdims=True).clip(1e-8) / _TABLE_STEPS
    np.savez_compressed(
        folder / TOKENS,
        tokenizer=np.frombuffer(proto.SerializeToString(), np.uint8),
        table=np.round(table / scales).astype(np.int8),
        scales=scales,
    )
