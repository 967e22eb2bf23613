# What `npm start` runs: a small local model against the starter graph. Each key is a flag of `halluhunter hunt`.
target: local
graph: starter
topic: [geography, chemistry, computing, prime factors]
rounds: 3
questions: 24
