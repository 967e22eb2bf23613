// Bundles the source into dist/. Node loads a few large modules far sooner than a thousand small ones.
// A package in `dependencies` stays outside. One in `devDependencies` goes in: see docs/contributing.md.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const manifestOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));

const shared = {
  ...{ bundle: true, platform: "node", format: "esm", target: "node20", metafile: true, minifySyntax: true },
  ...{ outbase: ".", outdir: "dist", external: Object.keys(manifestOf(".").dependencies) },
  // The bundled CommonJS packages load Node's own modules with `require`.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
};

const results = await Promise.all([
  build({
    ...shared,
    entryPoints: ["apps/cli/main.ts", "apps/library/index.ts", "libs/proto/halluhunter/**/*.ts"],
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
  }),
  // Each of these is a self-contained bundle.
  build({
    ...shared,
    entryPoints: [
      "libs/models/sentence-worker.ts",
      "services/kg/embedding/worker.ts",
      "services/target-gateway/targets/local/*-worker.ts",
      "scripts/image/*.ts",
    ],
  }),
]);

// The ONNX runtime looks for these beside itself.
for (const file of ["ort-wasm-simd-threaded.mjs", "ort-wasm-simd-threaded.wasm"]) {
  copyFileSync(`node_modules/onnxruntime-web/dist/${file}`, `dist/libs/models/${file}`);
}

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = manifestOf(folder);
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, "utf8") : ""}`;
});
writeFileSync("dist/licences.txt", notices.join("\n\n"));
