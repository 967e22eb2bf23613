import { defineConfig } from "vitest/config";

const ALL = "{apps,libs,scripts,services,test}/**/*.test.ts";
/** Tests that need more than Node, or that take long. Every other test is quick. */
const SLOW = ["test/{deploy,e2e,monitoring}/**/*.test.ts", ALL.replace(".test", ".slow.test")];
const CLUSTER = "test/cluster/**/*.test.ts";

const setupFiles = ["test/support/setup.ts"];
// Many tests wait on a process or a lease, so there are more workers than cores.
const parallel = { setupFiles, maxWorkers: "150%", testTimeout: 120_000, hookTimeout: 300_000 };
// A quick test that needs a model or another program fails even on a machine that has it.
const nodeAlone = { HALLUHUNTER_NODE_ALONE: "1", HF_HUB_OFFLINE: "1", HALLUHUNTER_MODELS_DIR: "no-models" };

export default defineConfig({
  test: {
    projects: [
      {
        // Loading the modules afresh for each file would take as long as the tests do.
        test: {
          ...parallel,
          name: "quick",
          include: [ALL],
          exclude: [...SLOW, CLUSTER],
          env: nodeAlone,
          isolate: false,
        },
      },
      { test: { ...parallel, name: "slow", include: SLOW, exclude: [CLUSTER] } },
      {
        // Each file starts its own servers, so they run one at a time, after the rest.
        test: {
          name: "cluster",
          include: [CLUSTER],
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 240_000,
          hookTimeout: 600_000,
          setupFiles,
        },
      },
    ],
  },
});
