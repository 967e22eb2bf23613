import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const root = new URL("../", import.meta.url);
const manual = readdirSync(new URL("docs", root))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const proseOf = (file) => readFileSync(file, "utf8").replace(/```.*?```/gs, "");

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(
    ([, heading]) =>
      `#${heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-")}`,
  );

test.each(["README.md", "CHANGELOG.md", ...manual])("the links and paths in %s exist", (name) => {
  const page = new URL(name, root);
  const text = proseOf(page);
  const links = [...text.matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => new URL(link, page));
  const paths = [...text.matchAll(/`((?:apps|charts|deploy|examples|libs|scripts|services|test)\/[a-z\d./-]*)`/g)].map(
    ([, path]) => new URL(path, root),
  );
  const broken = [...links, ...paths].filter((to) => !existsSync(to) || (to.hash && !anchorsOf(to).includes(to.hash)));
  expect(broken.map(({ href }) => href.replace(root.href, ""))).toEqual([]);
});

test("the README lists every page", () => {
  const readme = proseOf(new URL("README.md", root));
  expect(manual.filter((page) => !readme.includes(`](${page})`))).toEqual([]);
});
