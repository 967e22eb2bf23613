import { flag, matching, type Option, projectName, text, variable } from "./option.ts";

export const GENERAL = {
  id: { value: "NAME", help: "the hunt's name (default: made from the date)", schema: text },
  out: {
    value: "DIR",
    help: "where to write report.html, summary.json and records.jsonl (default: in the data directory)",
    schema: text,
    path: true,
  },
  json: { help: "print JSON", schema: flag },
  server: {
    value: "ADDRESS",
    help: "talk to a running server: host:port or grpcs://host:port for gRPC, or http(s)://host:port",
    schema: matching(
      "address",
      /^(https?:\/\/\S+|(grpcs?:\/\/)?[^\s/]+:\d{1,5})$/,
      "must be like localhost:50051 or http://localhost:8080",
    ),
  },
  project: { value: "P", help: "the project to work in (default: the key's own)", schema: projectName },
  "token-env": {
    value: "NAME",
    help: "the variable that holds the server's API key or OIDC token (default: HALLUHUNTER_TOKEN)",
    schema: variable,
  },
  "data-dir": {
    value: "DIR",
    help: "where graphs and hunts are kept (default: HALLUHUNTER_DATA_DIR, or .halluhunter)",
    schema: text,
    path: true,
  },
} satisfies Record<string, Option>;
