"""Trains PyKEEN's QuatE on one thread, and prints a line of JSON for each look at its filtered MRR.

    python3 train.py FOLDER QUATERNIONS CPU_SECONDS

FOLDER holds train.txt, valid.txt and test.txt. Only training counts towards the time: loading and evaluating do not.
"""

import json
import sys
import time

import pykeen.nn.modules
import torch
from pykeen.datasets import PathDataset
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import QuatE
from pykeen.training import LCWATrainingLoop
from pykeen.training.callbacks import TrainingCallback

# Each look comes after this many times the training of the one before.
LOOK_EVERY = 1.3


def rotate_first(_equation, head, relation, tail, table):
    """QuatE's sum in a better order. PyKEEN's own multiplies every tail in before the table, and is many times slower."""
    rotated = torch.einsum("...di,...dj,ijk->...dk", head, relation, table)
    return torch.einsum("...n,...n->...", rotated.flatten(-2), tail.flatten(-2))


def filtered_mrr(part):
    known = [each.mapped_triples for each in (data.training, data.validation, data.testing)]
    results = RankBasedEvaluator().evaluate(
        model, part.mapped_triples, batch_size=512, additional_filter_triples=known, use_tqdm=False
    )
    return results.get_metric("both.realistic.inverse_harmonic_mean_rank")


class Watch(TrainingCallback):
    seconds = 0
    due = 10
    since = None

    def pre_batch(self, **_):
        self.since = self.since or time.process_time()

    def post_epoch(self, epoch, **_):
        self.seconds += time.process_time() - self.since
        self.since = None
        if self.seconds >= min(self.due, budget):
            look = {"epoch": epoch, "seconds": self.seconds, "valid": filtered_mrr(data.validation)}
            print(json.dumps({**look, "test": filtered_mrr(data.testing)}), flush=True)
            self.due = self.seconds * LOOK_EVERY
        if self.seconds >= budget:
            sys.exit()


folder, quaternions, budget = sys.argv[1], int(sys.argv[2]), float(sys.argv[3])
torch.set_num_threads(1)
pykeen.nn.modules.einsum = rotate_first
data = PathDataset(*(f"{folder}/{part}.txt" for part in ("train", "test", "valid")), create_inverse_triples=True)
model = QuatE(
    triples_factory=data.training,
    embedding_dim=quaternions,
    loss="crossentropy",
    entity_regularizer_kwargs={"weight": 0.03, "p": 2.0, "normalize": True},
    relation_regularizer=None,
    random_seed=1,
)
loop = LCWATrainingLoop(
    model=model,
    triples_factory=data.training,
    optimizer="adagrad",
    optimizer_kwargs={"lr": 0.1},
    automatic_memory_optimization=False,
)
loop.train(triples_factory=data.training, num_epochs=10**6, batch_size=256, use_tqdm=False, callbacks=Watch())
