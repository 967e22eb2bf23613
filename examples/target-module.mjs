// Tests an application of your own:  halluhunter hunt --target-module examples/target-module.mjs
// This one calls the application in examples/chatbot/server.mjs, or the one at APP_URL.
// `prompt` is the instruction with the question; `question` is the question record. Return the reply's text.
export default async function ask({ prompt }) {
  const response = await fetch(process.env.APP_URL ?? "http://localhost:3000/chat", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ message: prompt }),
  });
  // Throwing makes the gateway try again. Returning an error's text would have it judged as a reply.
  if (!response.ok) throw new Error(`The application answered ${response.status}.`);
  return (await response.json()).reply.text;
}
