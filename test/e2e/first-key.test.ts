// A server that was started with no --auth, before and after its first key is made.
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { PUBLIC_API } from "../../apps/runtime/api.ts";
import { connectServer } from "../../apps/runtime/connect.ts";
import { QuestionType } from "../../libs/proto/halluhunter/common/v1/record_pb.ts";
import { Role } from "../../libs/proto/halluhunter/evaluator/v1/access_pb.ts";
import { createClients } from "../../libs/rpc/route.ts";
import { halluhunter, MAIN } from "../support/cli.ts";
import { Daemon, freePort, scratch, until } from "../support/processes.ts";
import { Provider } from "../support/provider.ts";
import { writeWorld } from "../support/world.ts";

const folder = scratch();
const provider = await new Provider().start();
const opened = [];
afterAll(() => {
  for (const transport of opened) transport.close();
  provider.stop();
});

async function apiAt(address, token?) {
  opened.push(await connectServer(address, token));
  return createClients(PUBLIC_API, opened.at(-1));
}

/** Resolves to its HTTP address. */
async function start(args, env = {}) {
  const port = await freePort();
  const command = [MAIN, ...args, "--http-port", `${port}`];
  new Daemon(join(folder, `${port}.log`), process.execPath, command, {
    cwd: folder,
    env: { ...process.env, ...env },
  }).start();
  await until(args[0], async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok);
  return `http://127.0.0.1:${port}`;
}

const grpcPort = await freePort();
const grpc = `127.0.0.1:${grpcPort}`;
const http = await start(["serve", "--grpc-port", `${grpcPort}`, ...provider.flags]);
const doors = [
  grpc,
  http,
  ...(await Promise.all([[], ["--server", grpc]].map((to) => start(["view", "--headless", ...to])))),
];
const UNAUTHENTICATED = { code: "unauthenticated" };
let first: string;

test("with no key, every door is open, but no caller can make one", async () => {
  for (const door of doors) {
    const { hunts, access } = await apiAt(door);
    await hunts.listHunts({});
    const making = access.createKey({ name: "mine", role: Role.OPERATOR }, { caller: "key:admin" });
    await expect(making, door).rejects.toMatchObject(UNAUTHENTICATED);
    expect((await access.listKeys({})).keys).toEqual([]);
  }
});

test("a key made while they run locks every door", async () => {
  first = (await halluhunter(folder, ["key", "create", "first", "--role", "operator"])).stdout.trim();
  for (const door of doors) {
    const { hunts, access } = await apiAt(door);
    await expect(hunts.listHunts({}), door).rejects.toMatchObject(UNAUTHENTICATED);
    expect((await access.getSignIn({})).required).toBe(true);
  }
  expect((await fetch(`${http}/metrics`)).status).toBe(401);
  for (const door of doors.slice(0, 3)) await (await apiAt(door, first)).hunts.listHunts({});
});

test("view --server does not lend its key to other users of the machine", async () => {
  const door = await start(["view", "--headless", "--server", grpc], { HALLUHUNTER_TOKEN: first });
  for (const token of [undefined, "hhk_other"])
    await expect((await apiAt(door, token)).hunts.listHunts({})).rejects.toMatchObject(UNAUTHENTICATED);
  expect((await (await apiAt(door, first)).access.getCaller({})).identity.name).toBe("key:first");
});

test("a request_id is its caller's own, and is refused with other settings", async () => {
  await halluhunter(folder, ["graph", "import", writeWorld(folder)]);
  const ann = await apiAt(grpc, first);
  const bo = await apiAt(http, (await ann.access.createKey({ name: "bo", role: Role.OPERATOR })).token);
  const settings = { graph: "world", target: "default", types: [QuestionType.YES_NO], rounds: 1, questions: 2 };
  const started = async ({ hunts }, more = {}) =>
    (await hunts.startHunt({ requestId: "r1", settings, ...more })).hunt.id;
  const ids = [await started(ann), await started(bo)];
  expect(ids[0]).not.toBe(ids[1]);
  expect([await started(ann), await started(bo)]).toEqual(ids);
  for (const other of [{ settings: { ...settings, seed: 5 } }, { id: "another" }, { budget: { calls: 1 } }])
    await expect(started(ann, other)).rejects.toThrow(/request_id "r1" started hunt .* with other settings/);
  await expect(started(bo, { requestId: "r2", id: ids[0] })).rejects.toThrow(/There is a hunt/);
});

test("revoking the last key does not open a server, even a new one", async () => {
  for (const name of ["bo", "first"]) await (await apiAt(grpc, first)).access.revokeKey({ name });
  const { hunts } = await apiAt(await start(["serve", "--grpc-port", "0"]));
  await expect(hunts.listHunts({})).rejects.toMatchObject(UNAUTHENTICATED);
});
