import { afterAll, afterEach, beforeEach, onTestFinished, vi } from "vitest";
import { Gateways, scratchDatabase } from "../support/gateways.ts";
import { Provider } from "../support/provider.ts";

/** A fake provider for this file, and a way to start gateways whose target "t" is that provider. */
export async function setUp() {
  const provider = await new Provider().start();
  beforeEach(() => provider.reset());
  afterEach(() => vi.unstubAllEnvs());
  afterAll(() => provider.stop());

  async function declare(targets: object, replicas = 1, maxCalls?: number) {
    const database = await scratchDatabase();
    const gateways = new Gateways(targets, Array(replicas).fill(database), maxCalls);
    onTestFinished(() => gateways.stop().then(() => database.close()));
    return Object.assign(gateways, { database });
  }
  const fake = { "base-url": provider.url, model: "fake" };
  const start = (settings: object = {}, replicas = 1, maxCalls?: number) =>
    declare({ t: { ...fake, ...settings } }, replicas, maxCalls);
  return { provider, fake, declare, start };
}
