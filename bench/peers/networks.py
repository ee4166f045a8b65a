"""Trains an ensemble of MLP explainers in PyTorch, and prints its time and held-out KL as JSON.

The one argument is a folder that holds job.json and the arrays that it describes.
"""

import json
import math
import sys
import time
from pathlib import Path

import numpy as np
import torch

folder = Path(sys.argv[1])
job = json.loads((folder / "job.json").read_text())
torch.set_num_threads(job["threads"])
torch.manual_seed(0)
device = torch.device("cuda" if job["gpu"] and torch.cuda.is_available() else "cpu")
widths, schedule, members = job["widths"], job["schedule"], job["members"]


def read(name, dtype, *shape):
    return torch.from_numpy(np.fromfile(folder / name, dtype).reshape(shape)).to(device)


inputs = read("inputs", np.float32, -1, widths[0])
targets = read("targets", np.float32, -1, widths[-1])
resamples = read("resamples", np.int32, members, -1).long()
held_out = read("held-out", np.int32, -1).long()


def divergence(logits, shares):
    return (torch.xlogy(shares, shares) - shares * logits.log_softmax(-1)).sum(-1).mean(-1)


def train(parameters, forward, rows, epochs):
    optimiser = torch.optim.AdamW(
        parameters, schedule["learningRate"], weight_decay=schedule["weightDecay"], fused=True
    )
    steps = math.ceil(rows.shape[-1] / schedule["batchSize"])
    for epoch in range(epochs):
        order = rows[..., torch.randperm(rows.shape[-1], device=device)]
        for step, batch in enumerate(order.tensor_split(steps, -1)):
            turn = math.pi * (epoch * steps + step) / (epochs * steps)
            optimiser.param_groups[0]["lr"] = schedule["learningRate"] * (1 + math.cos(turn)) / 2
            optimiser.zero_grad()
            (-(targets[batch] * forward(inputs[batch]).log_softmax(-1)).sum(-1).mean(-1)).sum().backward()
            optimiser.step()
        with torch.no_grad():
            loss = divergence(forward(inputs[held_out]), targets[held_out]).mean().item()
    return loss


def start(*shape, fan_in, gain):
    return (torch.empty(shape, device=device).uniform_(-1, 1) * gain * math.sqrt(6 / fan_in)).requires_grad_()


def layers_for(*stack):
    shapes = list(zip(widths, widths[1:]))
    return [
        (
            start(*stack, fan_in, units, fan_in=fan_in, gain=0.2 if depth == len(shapes) - 1 else 1),
            start(*stack, 1, units, fan_in=1, gain=0),
        )
        for depth, (fan_in, units) in enumerate(shapes)
    ]


def fit(layers, affine, rows, epochs):
    def forward(x):
        x = x.expand(*rows.shape[:-1], *x.shape[-2:])
        for weights, bias in layers[:-1]:
            x = affine(bias, x, weights).relu()
        return affine(layers[-1][1], x, layers[-1][0])

    return train([part for layer in layers for part in layer], forward, rows, epochs)


ways = {
    "oneByOne": lambda epochs: sum(fit(layers_for(), torch.addmm, rows, epochs) for rows in resamples) / members,
    "batched": lambda epochs: fit(layers_for(members), torch.baddbmm, resamples, epochs),
}
way = ways[job["way"]]
way(1)
wall, cpu = time.perf_counter(), time.process_time()
kl = way(schedule["epochs"])
print(
    json.dumps(
        {
            "seconds": time.perf_counter() - wall,
            "cpuSeconds": time.process_time() - cpu,
            "kl": kl,
            "device": torch.cuda.get_device_name() if device.type == "cuda" else "CPU",
            "version": torch.__version__,
        }
    )
)
