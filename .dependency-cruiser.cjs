/** A rule that nothing under `from` may import anything under `to`. */
const never = (name, from, to) => ({ name, severity: "error", from: { path: from }, to: { path: to } });

module.exports = {
  forbidden: [
    {
      name: "services-stay-apart",
      comment: "Services meet through their protobuf contracts, never through imports.",
      severity: "error",
      from: { path: "^services/([^/]+)/" },
      to: { path: "^(services|apps)/", pathNot: "^services/$1/" },
    },
    never("libs-know-no-service", "^libs/", "^(services|apps)/"),
    never("english-is-only-language", "^libs/english/", "^libs/(fairness|kinds|domain|review|rpc|bus|db)/"),
    never("fairness-knows-no-kind", "^libs/fairness/", "^libs/(kinds|domain|review|rpc|bus|db)/"),
    never("kinds-and-vocabulary-do-no-io", "^libs/(kinds|domain)/", "^libs/(review|bus|db|models)/"),
    never("kinds-go-through-the-registry", "^(apps|services|libs/(?!kinds/))", "^libs/kinds/[^/]+/"),
    never("hunt-knows-no-qa", "^services/evaluator/hunt/", "^services/evaluator/(qa|access)/"),
    never("qa-knows-no-access", "^services/evaluator/qa/", "^services/evaluator/access/"),
    never("access-stands-alone", "^services/evaluator/access/", "^services/evaluator/(hunt|qa)/"),
    never("runtime-knows-no-front-end", "^apps/(runtime|console)/", "^apps/(cli|library)/"),
    never("library-is-not-the-command", "^apps/library/", "^apps/cli/"),
    never("command-is-not-the-library", "^apps/cli/", "^apps/library/"),
    never("product-needs-no-test-code", "^(apps|libs|services)/", "^test/"),
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: {
    exclude: "\\.test\\.ts$",
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
  },
};
