// Responses that the openai package would read differently if left to itself.
import { expect, test, vi } from "vitest";
import { setUp } from "./support.ts";

const { provider, start } = await setUp();
const completion = JSON.stringify({ choices: [{ message: { content: "No" } }] });

test.each([
  [{ body: completion, headers: { "content-type": "text/plain" } }, /^$/],
  [{ body: `\uFEFF${completion}` }, /^$/],
  [{ status: 204, body: "" }, /did not answer with a chat completion/],
  [{ status: 400, body: { object: "error", message: "No such role" } }, /answered 400 No such role/],
  [{ status: 422, body: { detail: "Too long" } }, /answered 422 \{"detail":"Too long"\}/],
  [{ status: 502, body: "Bad gateway" }, /answered 502 Bad gateway/],
  [{ status: 407, body: "" }, /proxy-env/],
  [{ status: 999, body: "Denied" }, /answered \d+ Denied/],
])("%j", async (response, problem) => {
  provider.respond = () => response;
  expect((await (await start({ retries: 0 })).targets.checkTarget({ name: "t" })).problem).toMatch(problem);
});

test("the package's own variables reach no server", async () => {
  for (const name of ["ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "private");
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "Accept: private\nContent-Type: private\nUser-Agent: private\nX-Own: private");
  expect((await (await start()).targets.checkTarget({ name: "t" })).problem).toBe("");
  expect(JSON.stringify(provider.calls[0].headers)).not.toContain("private");
});
