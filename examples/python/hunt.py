"""Uploads a graph, runs a hunt and prints its findings.

    sh examples/python/generate.sh
    python3 examples/python/hunt.py localhost:50051 TARGET examples/planets.csv
"""

import sys
import uuid
from collections.abc import Iterator
from pathlib import Path

import grpc
from halluhunter.audit.v1 import audit_pb2, audit_pb2_grpc
from halluhunter.common.v1 import event_pb2, record_pb2
from halluhunter.evaluator.v1 import evaluator_pb2, evaluator_pb2_grpc, hunt_pb2
from halluhunter.kg.v1 import graph_pb2, graph_pb2_grpc


def parts(path: Path) -> Iterator[graph_pb2.ImportGraphRequest]:
    with path.open("rb") as file:
        while data := file.read(1 << 20):
            yield graph_pb2.ImportGraphRequest(name=path.stem, file=path.name, data=data)


def main(server: str, target: str, path: str) -> None:
    channel = grpc.insecure_channel(server)
    hunts = evaluator_pb2_grpc.HuntServiceStub(channel)
    graph = graph_pb2_grpc.GraphServiceStub(channel).ImportGraph(parts(Path(path))).graph

    settings = hunt_pb2.HuntSettings(graph=graph.name, target=target, rounds=2, questions=12)
    # Sent again with the same request_id, this starts no second hunt.
    hunt = hunts.StartHunt(evaluator_pb2.StartHuntRequest(settings=settings, request_id=str(uuid.uuid4()))).hunt
    for update in hunts.WatchHunt(evaluator_pb2.WatchHuntRequest(id=hunt.id)):
        hunt = update.hunt
        print(f"{hunt.judged} judged, {hunt.findings} errors", file=sys.stderr)
    if hunt.state != event_pb2.HUNT_STATE_FINISHED:
        sys.exit(f"Hunt {hunt.id} did not finish. {hunt.reason}")

    for each in hunts.GetSummary(evaluator_pb2.GetSummaryRequest(hunt_id=hunt.id)).summary.rounds:
        print(f"round {each.round}: accuracy {each.tally.accuracy:.0%}")
    findings = audit_pb2.ListRecordsRequest(hunt_id=hunt.id, verdict=record_pb2.VERDICT_KIND_INCORRECT, page_size=5)
    for record in audit_pb2_grpc.RecordServiceStub(channel).ListRecords(findings).records:
        print(f"{record.question.text} replied {record.reply.text!r}, expected {record.question.expected!r}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
