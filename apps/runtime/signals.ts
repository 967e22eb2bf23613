/** Resolves to the first signal that asks this process to stop. The same signal again ends it at once. */
export const stopSignal = (): Promise<string> =>
  new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
