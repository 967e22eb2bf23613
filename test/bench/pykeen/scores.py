"""Prints services/kg/embedding/pykeen-scores.json: PyKEEN's QuatE scores for the weights that kernel.test.ts makes."""

import json

import torch
from pykeen import get_version
from pykeen.models import QuatE
from pykeen.triples import CoreTriplesFactory

ENTITIES, RELATIONS, QUATERNIONS = 3, 2, 32


def weights(rows):
    """Row, then quaternion, then its real, i, j and k parts. The relations' rows follow the entities'."""
    values = [((row * 131 + at * 17) ** 2 % 101 - 50) / 64 for row in rows for at in range(4 * QUATERNIONS)]
    return torch.tensor(values).view(-1, QUATERNIONS, 4)


facts = torch.cartesian_prod(torch.arange(ENTITIES), torch.arange(RELATIONS), torch.arange(ENTITIES))
model = QuatE(
    triples_factory=CoreTriplesFactory.create(facts),
    embedding_dim=QUATERNIONS,
    entity_initializer=lambda _: weights(range(ENTITIES)),
    relation_initializer=lambda _: weights(range(ENTITIES, ENTITIES + RELATIONS)),
    random_seed=1,
)
scores = [[*fact, round(score, 6)] for fact, score in zip(facts.tolist(), model.predict_hrt(facts)[:, 0].tolist())]
print(json.dumps({"pykeen": get_version(), "scores": scores}))
