apiVersion: v2
name: halluhunter
description: Finds the facts that a language model gets wrong, by asking it questions made from a knowledge graph.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
keywords: [llm, evaluation, knowledge-graph]
