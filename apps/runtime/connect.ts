import { atMost } from "../../libs/async.ts";
import { invalid } from "../../libs/errors.ts";
import { fetchOut } from "../../libs/outbound/fetch.ts";
import { asCaller, tokenHeaders } from "../../libs/rpc/caller.ts";
import { type Clients, createClients, type RemoteTransport, type Transport } from "../../libs/rpc/route.ts";
import { PUBLIC_API } from "./api.ts";
import { embeddedMode } from "./embedded.ts";
import { loginName } from "./login.ts";
import type { ServiceName } from "./names.ts";
import type { Tuning } from "./services.ts";
import { CALL_OPTIONS, TARGET_OPTIONS } from "./settings/options/target.ts";
import { monthlyBudgets } from "./settings/projects.ts";
import { secretIn } from "./settings/secret.ts";
import type { Resolved } from "./settings/settings.ts";
import { declaredTargets } from "./settings/targets.ts";
import { declaredWebhooks } from "./settings/webhooks.ts";
import { assemble } from "./system.ts";
import { terminalLog } from "./terminal.ts";

/** How long a finished command waits for calls in flight. Any that it abandons are repeated on resume. */
const STOP_WAIT_MS = 5000;

const TOKEN_VARIABLE = "HALLUHUNTER_TOKEN";

/** Settings that only the server's operator may set. */
const OPERATORS_OWN = [
  ...TARGET_OPTIONS,
  ...CALL_OPTIONS.filter((name) => name !== "concurrency"),
  "sentence-model",
] as const;
const OPERATORS_SOURCES = ["source-url", "contact"] as const;

export type Api = Clients<typeof PUBLIC_API>;

export function tokenOf(settings: Resolved): string | undefined {
  const variable = settings["token-env"];
  const token = (variable ? secretIn(variable) : process.env[TOKEN_VARIABLE])?.trim();
  // Checked here, because the transport's own error would print the token.
  if (token && !/^[!-~]+$/.test(token))
    throw invalid(`${variable ?? TOKEN_VARIABLE} must hold the token alone, on one line.`);
  return token;
}

/** `server` is host:port for gRPC, grpcs://host:port for gRPC over TLS, or an http or https address for the JSON API. */
export async function connectServer(server: string, token?: string): Promise<RemoteTransport> {
  if (/^https?:/.test(server)) {
    const { connectHttp } = await import("../../libs/rpc/http-client.ts");
    return connectHttp(server, (url, request) =>
      fetchOut(url, { ...request, headers: { ...request.headers, ...tokenHeaders(token) } }),
    );
  }
  const { connectGrpc } = await import("../../libs/rpc/grpc-client.ts");
  const tls = server.startsWith("grpcs:") ? {} : undefined;
  return connectGrpc(server.replace(/^grpcs?:\/\//, "").split(","), { tls, token });
}

/** Gives `use` the API: of the server, if one is named; else of the services that it `needs`, in this process. */
export async function withApi<T>(
  settings: Resolved,
  { needs, ...tuning }: { needs: readonly ServiceName[] } & Pick<Tuning, "targets" | "sources">,
  use: (api: Api, transport: Transport) => Promise<T>,
): Promise<T> {
  const through = (transport: Transport): Promise<T> => {
    const signed = asCaller(transport, loginName(), settings.server ? settings.project : undefined);
    return use(createClients(PUBLIC_API, signed), signed);
  };
  if (settings.server) {
    const refused = OPERATORS_OWN.find((name) => settings.flags[name] !== undefined);
    if (refused)
      throw invalid(
        `--${refused} cannot be used with --server, whose operator sets it. Name one of its targets with --target.`,
      );
    const address = OPERATORS_SOURCES.find((name) => settings.flags[name] !== undefined);
    if (address)
      throw invalid(
        `--${address} cannot be used with --server, whose operator sets it. Name one of its sources with --source.`,
      );
    const transport = await connectServer(settings.server, tokenOf(settings));
    return through(transport).finally(() => transport.close());
  }
  if (settings.flags.project)
    throw invalid(
      '--project needs --server. Without one, every project is in view, by names such as "support:nightly".',
    );
  const mode = embeddedMode(settings["data-dir"], terminalLog, settings.inMemory);
  // The evaluator needs the audit service, which holds the reviewers' corrections.
  const services: ServiceName[] = needs.includes("evaluator") ? [...needs, "audit"] : [...needs];
  const reads = settings.reader && needs.includes("kg");
  const system = await assemble(reads ? [...services, "target-gateway"] : services, mode, {
    ...(reads && { targets: declaredTargets(settings) }),
    ...tuning,
    monthlyBudgets: monthlyBudgets(settings),
    // Only commands that call a target can produce webhook events.
    webhooks: () => (tuning.targets ? declaredWebhooks(settings) : []),
    sentenceModel: settings["sentence-model"],
    log: terminalLog,
  });
  await system.check();
  system.start();
  return through(system.transport).finally(() => atMost(STOP_WAIT_MS, system.stop()));
}
