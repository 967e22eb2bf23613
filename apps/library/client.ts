import { type Clients, createClients } from "../../libs/rpc/route.ts";
import { PUBLIC_API } from "../runtime/api.ts";
import { connectServer } from "../runtime/connect.ts";

/** A typed client of each public service, such as `hunts` and `records`. */
export type Client = Clients<typeof PUBLIC_API> & { close(): void };

/** `address` is as for `--server`. `token` is an API key or an OIDC token. */
export async function connect(address: string, { token }: { token?: string | undefined } = {}): Promise<Client> {
  const transport = await connectServer(address, token);
  return { ...createClients(PUBLIC_API, transport), close: () => transport.close() };
}
