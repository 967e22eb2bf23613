// Bundles the console into a folder that needs nothing from the internet.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { COMPARE_STYLE } from "../apps/console/compare/style.ts";
import { STYLE } from "../apps/console/report/style.ts";

const SOURCE = "apps/console/web";
const outdir = process.argv[2]!;

/** The reports carry their styles as text. The console imports the same ones as "reports.css". */
const reportStyles: Plugin = {
  name: "reports",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^reports\.css$/ }, ({ path }) => ({ path, namespace: "reports" }));
    onLoad({ filter: /./, namespace: "reports" }, () => ({ contents: STYLE + COMPARE_STYLE, loader: "css" }));
  },
};

await build({
  entryPoints: [
    { in: join(SOURCE, "main.tsx"), out: "console" },
    { in: join(SOURCE, "styles/index.css"), out: "console" },
  ],
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  loader: { ".woff2": "file" },
  assetNames: "[name]",
  plugins: [reportStyles],
  // The console lists the kinds of question, but never makes or reads one.
  external: ["*/make.ts", "*/read.ts"],
});
for (const name of ["index.html", "icon.svg"]) copyFileSync(join(SOURCE, name), join(outdir, name));
copyFileSync("node_modules/@fontsource-variable/inter/LICENSE", join(outdir, "inter-licence.txt"));
