import { expect, test } from "vitest";
import { readCurl } from "./curl.ts";
import { moveSecrets } from "./secrets.ts";
import { makeTemplate } from "./template.ts";
import { wordsOf } from "./words.ts";

const read = (command: string) => readCurl(wordsOf(command));
const slot = (name: string): string => `\${${name}}`;

test.each([
  [
    "Chrome, bash",
    `curl 'http://a.test/c?v=1' \\\n  -b 's=1; t=2' \\\n  --data-raw $'{"q":"It\\'s 5% \\\\"é\\\\"\\u0021"}' \\\n  --compressed`,
  ],
  [
    "Firefox, bash",
    `curl 'http://a.test/c?v=1' -X POST -H 'Cookie: s=1; t=2' --data-raw $'{"q":"It\\'s 5% \\\\"\\xe9\\\\"\\041"}'`,
  ],
  [
    "Chrome, cmd",
    `curl ^"http://a.test/c?v=1^" ^\r\n  -b ^"s=1; t=2^" ^\r\n  --data-raw ^"^{^\\^"q^\\^":^\\^"It's 5^% ^\\^\\^\\^"^é^\\^\\^\\^"^!^\\^"^}^"`,
  ],
  [
    "Firefox, cmd",
    `curl.exe "http://a.test/c?v=1" -H "Cookie: s=1; t=2" --data-raw "{""q"":""It's 5"^%" \\\\""é\\\\""!""}"`,
  ],
  [
    "typed",
    `$ curl -sSLXPOST --url http://a.test/c\\?v=1 -m 9 --cookie=s=1 -b t=2 --json "{\\"q\\":\\"It's 5% \\\\\\"é\\\\\\"!\\"}"`,
  ],
])("a command from %s", (_, command) => {
  expect(read(command)).toMatchObject({
    ...{ url: "http://a.test/c", query: { v: "1" }, headers: { cookie: "s=1; t=2" } },
    body: { q: `It's 5% "é"!` },
  });
});

test.each([
  ["fetch('http://a.test')", /not a curl command/],
  ["curl 'http://a.test' -H 'secret", /never closed/],
  ["curl http://a.test -d '{secret'", /not valid JSON/],
  [`curl http://a.test -d '{"q":\u00a0"secret"}'`, /non-breaking spaces/],
  ["curl http://a.test -d @secret.json", /from a file/],
  ["curl http://a.test -F q=secret", /multipart/],
  ["curl http://a.test ; curl http://b.test", /several requests/],
  ["curl $SECRET/chat", /no address/],
  [`curl http://a.test -d '{"user":"secret"}'`, /--question/],
])("%s is refused, and not quoted", (command, message) => {
  expect(() => makeTemplate(read(command), undefined)).toThrow(message);
  expect(() => makeTemplate(read(command), undefined)).not.toThrow(/secret/i);
});

const [system, earlier, reply, asked] = [
  { role: "system", content: "Can you be brief?" },
  { role: "user", content: "Who are you?" },
  { role: "assistant", content: "A bot." },
  { role: "user", content: "hi" },
];

test.each([
  [
    { name: "My chat", query: "hi", conversation_id: "c1", parent_message_id: "m1" },
    { name: "My chat", query: "{question}", conversation_id: "{conversation}" },
  ],
  [{ messages: [system, earlier, reply, asked] }, { messages: [system, "{messages}"] }],
  [
    { message: "hi", messages: [earlier, reply] },
    { message: "{question}", messages: ["{history}"] },
  ],
  [
    { input: { question: "hi", chat_history: [["Who are you?", "A bot."]] } },
    { input: { question: "{question}", chat_history: [] } },
  ],
  [
    { messages: [earlier, { role: "user", parts: [{ type: "text", text: "hi" }] }] },
    { messages: [{ role: "user", parts: [{ type: "text", text: "{question}" }] }] },
  ],
  [
    { frage: "Was kostet das?", lang: "de", requestId: "r1" },
    { frage: "{question}", lang: "de", requestId: "{uuid}" },
  ],
])("the template of %j", (body, template) => {
  const request = readCurl(["curl", "http://a.test", "-d", JSON.stringify(body)]);
  makeTemplate(request, undefined);
  expect(request.body).toEqual(template);
});

test("a session beside a conversation is a sign-in", () => {
  const request = read(
    `curl http://a.test/threads/t1/runs -H 'X-Session: abc' -H 'X-Pass: opensesame123' -d '{"q":"hi"}'`,
  );
  makeTemplate(request, undefined);
  expect(moveSecrets(request, "a").map(({ value }) => value)).toEqual(["abc", "opensesame123"]);
  expect(request.url).toBe("http://a.test/threads/{conversation}/runs");
});

test("secrets move to variables from every part of a request", () => {
  const body =
    '{"q":"{question}","auth":{"sessionToken":"s3cr3t-d"},"kb_id":"0a1b2c3d4e5f6a7b8c9d0e1f","note":"eyJhbGciOiJIUzI1.s3cr3t"}';
  const request = read(
    `curl 'http://ann:s3cr3t@a.test/hook/s3cr3tZ9x8Y7w6V5u4T3s2/chat?key=s3cr3t-a&v=2' -b 'sid=s3cr3t-b' -H 'X-CSRFToken: s3cr3t-c' -H "X-Api-Key: $MINE" -d '${body}'`,
  );
  const secrets = moveSecrets(request, "my-bot");
  expect(JSON.stringify(request)).not.toMatch(/s3cr3t|YW5u/);
  expect(request).toMatchObject({
    headers: { authorization: `Basic ${slot("MY_BOT_TOKEN")}`, "x-api-key": slot("MINE") },
    query: { key: slot("MY_BOT_KEY"), v: "2" },
    body: { kb_id: "0a1b2c3d4e5f6a7b8c9d0e1f" },
  });
  expect(secrets).toHaveLength(7);
});
