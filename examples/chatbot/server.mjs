// A toy RAG application to try an HTTP target on. It answers from the first document that fits the question.
//   node examples/chatbot/server.mjs
//   halluhunter hunt --config examples/chatbot/hunt.yaml
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

// The last is wrong, so that a hunt has something to find.
const DOCUMENTS = [
  { about: "Phobos Deimos planet", answer: "Mars" },
  { about: "Io Europa Ganymede Callisto planet", answer: "Jupiter" },
  { about: "Titan Enceladus Mimas planet", answer: "Saturn" },
  { about: "Titania Oberon Miranda planet", answer: "Uranus" },
  { about: "Phobos Deimos discovered", answer: "Asaph Hall" },
  { about: "Enceladus Mimas Titania Oberon discovered", answer: "William Herschel" },
  { about: "Triton Nereid planet", answer: "Uranus" },
];

function reply(question) {
  const words = question.match(/\w+/g) ?? [];
  const found = DOCUMENTS.find(({ about }) => about.split(" ").filter((word) => words.includes(word)).length > 1);
  return found ? `It is ${found.answer}.` : "I do not know.";
}

export const createChatbot = () =>
  createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    const asked = typeof body?.message === "string";
    response.writeHead(asked ? 200 : 400, { "content-type": "application/json" });
    const answer = asked && { conversation: body.conversation, reply: { text: reply(body.message) } };
    response.end(JSON.stringify(answer || { error: "Send a message." }));
  });

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  createChatbot().listen(3000, "127.0.0.1", () => console.log("Listening on http://127.0.0.1:3000/chat"));
}
