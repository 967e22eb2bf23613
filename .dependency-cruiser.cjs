module.exports = {
  forbidden: [
    {
      name: "services-stay-apart",
      comment: "Services meet through their protobuf contracts, never through imports.",
      severity: "error",
      from: { path: "^services/([^/]+)/" },
      to: { path: "^(services|apps)/", pathNot: "^services/$1/" },
    },
    { name: "libs-know-no-service", severity: "error", from: { path: "^libs/" }, to: { path: "^(services|apps)/" } },
    { name: "product-needs-no-test-code", severity: "error", from: {}, to: { path: "^test/" } },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: {
    exclude: "\\.test\\.ts$",
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
  },
};
