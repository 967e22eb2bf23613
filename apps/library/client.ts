import { asCaller } from "../../libs/rpc/caller.ts";
import { type Clients, createClients } from "../../libs/rpc/route.ts";
import { PUBLIC_API } from "../runtime/api.ts";
import { connectServer } from "../runtime/connect.ts";

/** A typed client of each public service, such as `hunts` and `records`. */
export type Client = Clients<typeof PUBLIC_API> & { close(): void };

/** `address` is as for `--server`. `token` is an API key or an OIDC token. `project` is needed only by a caller in several. */
export async function connect(
  address: string,
  { token, project }: { token?: string | undefined; project?: string | undefined } = {},
): Promise<Client> {
  const transport = await connectServer(address, token);
  return { ...createClients(PUBLIC_API, asCaller(transport, "", project)), close: () => transport.close() };
}
