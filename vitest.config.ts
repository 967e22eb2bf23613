import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "embedded",
          include: ["{apps,libs,scripts,services,test}/**/*.test.ts"],
          exclude: ["test/cluster/**"],
          // Many tests wait on a process or a lease, so there are more workers than cores.
          maxWorkers: "150%",
          testTimeout: 120_000,
          hookTimeout: 300_000,
          setupFiles: ["test/support/setup.ts"],
        },
      },
      {
        // Each file starts its own servers, so they run one at a time, after the rest.
        test: {
          name: "cluster",
          include: ["test/cluster/**/*.test.ts"],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 240_000,
          hookTimeout: 600_000,
          setupFiles: ["test/support/setup.ts"],
        },
      },
    ],
  },
});
