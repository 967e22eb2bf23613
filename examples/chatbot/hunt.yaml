# Hunts the toy application in server.mjs, through a request template and the path to its answer.
graph: ../planets.csv
types: wh
rounds: 1
questions: 20
target: chatbot
targets:
  chatbot:
    url: http://127.0.0.1:3000/chat
    body:
      conversation: "{conversation}"
      message: "{question}"
    answer-path: reply.text
