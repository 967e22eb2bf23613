import { request } from "node:http";
import { afterAll, expect, test } from "vitest";
import { TargetService } from "../proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { serveHttp } from "./http-server.ts";
import { foreignRequest, isLoopback } from "./origin.ts";
import { implement } from "./route.ts";

let calls = 0;
const route = implement(TargetService, { listTargets: async () => ({ nextPageToken: String(++calls) }) });
const listener = await serveHttp({
  routes: [route],
  host: "127.0.0.1",
  port: 0,
  allowedHosts: ["qa.example"],
  ready: async () => {},
  log: console,
});
afterAll(() => listener.close());
const { port } = listener;

const post = (headers) =>
  new Promise((resolve, reject) => {
    const path = `/${TargetService.typeName}/ListTargets`;
    const options = { method: "POST", path, headers: { "content-type": "application/json", ...headers } };
    request(`http://127.0.0.1:${port}`, options, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end("{}");
  });

test.each([
  ["a program", 200, {}],
  ["the console", 200, { origin: `http://127.0.0.1:${port}` }],
  ["the console through a tunnel", 200, { host: "localhost:9000", origin: "http://localhost:9000" }],
  ["the console over IPv6", 200, { host: `[::1]:${port}`, origin: `http://[::1]:${port}` }],
  ["a proxy that keeps the name", 200, { host: "QA.example", origin: "https://qa.example" }],
  ["a proxy that changes the name", 200, { origin: "https://qa.example" }],
  ["another site", 403, { origin: "https://other.example" }],
  ["another port of this machine", 403, { origin: `http://127.0.0.1:${port + 1}` }],
  ["a page with no origin", 403, { origin: "null" }],
  ["a site whose name points here", 403, { host: `other.example:${port}`, origin: `http://other.example:${port}` }],
  ["a name that only starts like ours", 403, { host: "localhost.other.example" }],
])("a request from %s gets %i", async (_, status, headers) => {
  const before = calls;
  expect(await post(headers)).toBe(status);
  expect(calls - before).toBe(status === 200 ? 1 : 0);
});

test("off loopback any name is served until some are listed, but never another site's page", () => {
  expect(["127.0.0.1", "::1", "0.0.0.0", "::"].map(isLoopback)).toEqual([true, true, false, false]);
  const open = { loopback: false, allowedHosts: [] };
  const own = { host: "evaluator:8080", origin: "http://evaluator:8080" };
  expect(foreignRequest(own, open)).toBeUndefined();
  expect(foreignRequest({ ...own, origin: "http://other.example" }, open)).toBeDefined();
  expect(foreignRequest(own, { ...open, loopback: true })).toBeDefined();
  expect(foreignRequest(own, { ...open, allowedHosts: ["qa.example"] })).toBeDefined();
});
