import { spawn } from "node:child_process";
import { hasCode } from "../../../libs/errors.ts";
import { builtFile } from "../../../libs/paths.ts";
import { serveHttp } from "../../../libs/rpc/http-server.ts";
import type { Transport } from "../../../libs/rpc/route.ts";
import type { Admit, Listener } from "../../../libs/rpc/serving.ts";
import { LINKS } from "../../console/web/links.ts";
import { publicRoutes } from "../../runtime/api.ts";
import { withApi } from "../../runtime/connect.ts";
import { ANYONE, grantOf } from "../../runtime/grants.ts";
import { findGraph } from "../../runtime/graphs/find.ts";
import { SERVICE_NAMES } from "../../runtime/names.ts";
import { frontDoor } from "../../runtime/projects/door.ts";
import type { Resolved } from "../../runtime/settings/settings.ts";
import { declaredTargets, servedTargets } from "../../runtime/settings/targets.ts";
import { stopSignal } from "../../runtime/signals.ts";
import { print, tell, terminalLog } from "../../runtime/terminal.ts";
import { viewAuthorizer } from "../../runtime/view-auth.ts";

const HOST = "127.0.0.1";
/** Fixed, because browsers keep preferences per port. It differs from the port of `serve`, so both can run. */
const USUAL_PORT = 8642;

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

function openBrowser(url: string): void {
  const { BROWSER } = process.env;
  const [command, ...args] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? ["xdg-open"]);
  const explain = (): void => tell("No browser could be opened. Open the address yourself.");
  spawn(command!, [...args, url], { stdio: "ignore", detached: true })
    .once("error", explain)
    .once("exit", (code) => code && explain())
    .unref();
}

async function listen(transport: Transport, admit: Admit, chosenPort: number | undefined): Promise<Listener> {
  const on = (port: number): Promise<Listener> =>
    serveHttp({
      routes: publicRoutes(transport),
      admit,
      isOpen: (path) => grantOf(path) === ANYONE,
      site: builtFile("console"),
      host: HOST,
      port,
      ready: async () => {},
      log: terminalLog,
    });
  try {
    return await on(chosenPort ?? USUAL_PORT);
  } catch (error) {
    if (chosenPort === undefined && hasCode(error, "failed_precondition")) return on(0);
    throw error;
  }
}

/** Serves the console on loopback. It runs only the hunts that are started or resumed in it. */
export function view(settings: Resolved, id: string | undefined): Promise<void> {
  const targets = new Map([...declaredTargets(settings), ...servedTargets(settings)]);
  // `hunt` names a target that flags define after its kind. Under that name too, its hunts can be resumed here.
  const spelled = !settings.targets?.default && targets.get("default");
  if (spelled && !targets.has(spelled.kind)) targets.set(spelled.kind, spelled);
  return withApi(settings, { needs: SERVICE_NAMES, targets }, async (api, transport) => {
    if (id !== undefined) await api.hunts.getHunt({ id });
    const { graphs } = await api.graphs.listGraphs({ pageSize: 1 });
    if (graphs.length === 0 && !settings.server) await findGraph(api);

    const stopping = stopSignal();
    // The config's port is ignored here: it belongs to `serve`.
    // A server has a front door of its own.
    const door = settings.server ? transport : frontDoor(transport);
    const listener = await listen(door, viewAuthorizer(settings, api, transport), settings.flags["http-port"]);
    const url = `http://${HOST}:${listener.port}/${id === undefined ? "" : LINKS.hunt(id)}`;
    await print(`${url}\n`);
    tell("The console is at that address until you press Ctrl-C.");
    if (!settings.headless) openBrowser(url);
    await stopping;
    await listener.close();
  });
}
