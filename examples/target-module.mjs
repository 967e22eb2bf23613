// Tests an application of your own, such as examples/chatbot/server.mjs, at the address in APP_URL:
//   APP_URL=ADDRESS halluhunter hunt --target-module examples/target-module.mjs
const { APP_URL } = process.env;
if (!APP_URL) throw new Error("Set APP_URL to the address of the application to test.");

// `prompt` is the instruction with the question; `question` is the question record. Return the reply's text.
export default async function ask({ prompt }) {
  const response = await fetch(APP_URL, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ message: prompt }),
  });
  // Throwing makes the gateway try again. Returning an error's text would have it judged as a reply.
  if (!response.ok) throw new Error(`The application answered ${response.status}.`);
  return (await response.json()).reply.text;
}
