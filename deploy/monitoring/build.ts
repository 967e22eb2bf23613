import { writeFileSync } from "node:fs";
import { DASHBOARDS } from "./dashboards.ts";

for (const { file, json } of DASHBOARDS) writeFileSync(file, json);
