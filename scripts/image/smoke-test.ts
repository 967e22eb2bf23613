// What `helm test` runs. Usage: smoke-test.js CONFIG FRONT_DOOR. It holds no key, and calls no model.
import { accessSettings } from "../../apps/runtime/settings/access.ts";
import { readConfig } from "../../apps/runtime/settings/config.ts";
import { Fault, messageOf } from "../../libs/errors.ts";
import { Health, HealthCheckResponse_ServingStatus as Status } from "../../libs/proto/grpc/health/v1/health_pb.ts";
import { TargetService } from "../../libs/proto/halluhunter/target_gateway/v1/target_gateway_pb.ts";
import { connectGrpc } from "../../libs/rpc/grpc-client.ts";
import { createClient, type Transport } from "../../libs/rpc/route.ts";

const [configFile, frontDoor] = process.argv.slice(2);
const config = await readConfig(configFile!);
const { services = {}, tls } = config.cluster ?? {};

async function check(claim: string, attempt: () => Promise<void>): Promise<void> {
  try {
    await attempt();
    console.log(`ok      ${claim}`);
  } catch (error) {
    console.log(`FAILED  ${claim}: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

async function isReady(transport: Transport): Promise<void> {
  const { status } = await createClient(Health, transport).check({});
  if (status !== Status.SERVING) throw new Error("It cannot reach its store or Kafka. Its /readyz says why.");
}

async function refusesStrangers(transport: Transport): Promise<void> {
  try {
    await createClient(TargetService, transport).listTargets({});
  } catch (error) {
    if (error instanceof Fault && error.code === "unauthenticated") return;
    throw error;
  }
  throw new Error("It answered.");
}

for (const [name, addresses] of Object.entries(services)) {
  await check(`${name} is ready`, () => isReady(connectGrpc(addresses!, { tls })));
}
if (config["tls-cert"]) {
  console.log("skipped the front door, whose certificate bears its public name");
} else {
  const transport = connectGrpc([frontDoor!]);
  await check("the front door is ready", () => isReady(transport));
  if (accessSettings(config)) await check("the front door demands a key", () => refusesStrangers(transport));
}
process.exit();
