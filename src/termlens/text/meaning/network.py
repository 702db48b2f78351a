"""A model's weights as a function from token ids to a vector for each token.

A BERT encoder is rebuilt as an 8-bit ONNX graph. onnxruntime's own dynamic quantisation takes one
scale from a whole batch, which makes a text's vector depend on the texts beside it. Here each token
has a scale of its own, and no batch is padded, so a text always gives the same vector.
"""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from termlens.core.arrays import Floats, Ints

Network = Callable[[Ints], Floats]  # texts by tokens -> texts by tokens by dimensions

WEIGHT_LEVELS = 63  # 7 bits, since products of 8-bit weights overflow on processors without VNNI
INPUT_LEVELS = 127
_FUSED = "com.microsoft"


def is_bert(config: Mapping[str, Any]) -> bool:
    """Whether ``bert_network`` can run a model with this ``config.json``."""
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def bert_network(path: Path, config: Mapping[str, Any]) -> Network:
    """The encoder in a safetensors file."""
    from safetensors.numpy import load_file

    weights = {name.removeprefix("bert."): array for name, array in load_file(path).items()}
    words = weights["embeddings.word_embeddings.weight"]
    places = weights["embeddings.position_embeddings.weight"].astype(np.float32)
    places += weights["embeddings.token_type_embeddings.weight"][0]
    session = _session(_BertGraph(weights, config).serialised())

    def run(ids: Ints) -> Floats:
        states: Floats = session.run(None, {"input": words[ids] + places[: ids.shape[1]]})[0]
        return states

    return run


def exported_network(path: Path) -> Network:
    """Any encoder exported to ONNX. Texts run one at a time, in case it scales by batch."""
    session = _session(str(path))
    names = [each.name for each in session.get_inputs()]

    def run_one(ids: Ints) -> Floats:
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states: Floats = session.run(None, {name: inputs[name] for name in names})[0]
        return states

    return lambda ids: np.concatenate([run_one(row[None].astype(np.int64)) for row in ids])


def _session(model: bytes | str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as onnxruntime starts
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole batches go to threads, which wastes less
    options.enable_mem_pattern = False  # it would plan again for each length of text
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # the fused step is several times slower
    )


class _BertGraph:
    """Builds the graph. Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Mapping[str, Any], config: Mapping[str, Any]) -> None:
        self.weights, self.config = weights, config
        self.epsilon = float(config.get("layer_norm_eps", 1e-12))
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def serialised(self) -> bytes:
        from onnx import TensorProto, helper

        states = self.normalised("input", "embeddings.LayerNorm")
        for layer in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{layer}")
        shape = ["texts", "tokens", self.config["hidden_size"]]
        ends = [
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)]
            for name in ("input", states)
        ]
        graph = helper.make_graph(self.nodes, "bert", ends[0], ends[1], self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model: bytes = helper.make_model(
            graph, opset_imports=versions, ir_version=8
        ).SerializeToString()
        return model

    def layer(self, states: str, name: str) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        quantised = self.quantised(states)
        attended = self.node(
            f"{_FUSED}.MultiHeadAttention",
            *(self.product(quantised, part) for part in parts),
            np.concatenate([self.floats(f"{part}.bias") for part in parts]),
            num_heads=self.config["num_attention_heads"],
        )
        states = self.output(attended, states, f"{name}.attention.output")
        inner = self.product(self.quantised(states), f"{name}.intermediate.dense")
        bias = self.floats(f"{name}.intermediate.dense.bias")
        return self.output(self.node(f"{_FUSED}.BiasGelu", inner, bias), states, f"{name}.output")

    def output(self, values: str, residual: str, name: str) -> str:
        product = self.product(self.quantised(values), f"{name}.dense")
        total = self.node("Add", product, self.floats(f"{name}.dense.bias"))
        return self.normalised(self.node("Add", total, residual), f"{name}.LayerNorm")

    def normalised(self, values: str, name: str) -> str:
        scale, shift = self.floats(f"{name}.weight"), self.floats(f"{name}.bias")
        return self.node("LayerNormalization", values, scale, shift, epsilon=self.epsilon)

    def quantised(self, values: str) -> tuple[str, str]:
        """Values as bytes around 128, and each token's largest magnitude, which they are out of."""
        highest = self.node("ReduceMax", values, axes=[-1])
        lowest = self.node("ReduceMin", values, axes=[-1])
        largest = self.node("Max", highest, self.node("Neg", lowest), np.float32(1e-9))
        scaled = self.node("Mul", values, self.node("Reciprocal", largest))
        step = np.float32(1 / INPUT_LEVELS)
        return self.node("QuantizeLinear", scaled, step, np.uint8(128)), largest

    def product(self, quantised: tuple[str, str], name: str) -> str:
        weight = self.floats(f"{name}.weight").T
        steps = np.abs(weight).max(axis=0).clip(min=1e-9) / np.float32(WEIGHT_LEVELS)
        product = self.node(
            f"{_FUSED}.MatMulIntegerToFloat",
            quantised[0],
            np.rint(weight / steps).astype(np.int8),
            np.float32(1 / INPUT_LEVELS),
            steps,
            np.uint8(128),
        )
        return self.node("Mul", product, quantised[1])

    def floats(self, name: str) -> Floats:
        return np.asarray(self.weights[name], np.float32)

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """``inputs`` are the names of earlier results, or arrays."""
        from onnx import helper, numpy_helper

        names = []
        for value in inputs:
            if not isinstance(value, str):
                array, value = np.asarray(value), f"constant{len(self.constants)}"
                self.constants.append(numpy_helper.from_array(array, value))
            names.append(value)
        domain, _, kind = operator.rpartition(".")
        result = f"result{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [result], domain=domain, **attributes))
        return result
