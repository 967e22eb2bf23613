import { packageFile } from "../../libs/paths.ts";
import { modelQuality } from "./model-quality.ts";
import { build } from "./panels.ts";
import { pipelineHealth } from "./pipeline-health.ts";

const BOARDS = { "model-quality": modelQuality, "pipeline-health": pipelineHealth };

export const DASHBOARDS = Object.entries(BOARDS).map(([slug, board]) => ({
  file: packageFile(`charts/halluhunter/files/dashboards/${slug}.json`),
  json: `${JSON.stringify(build(slug, board), null, 2)}\n`,
}));
