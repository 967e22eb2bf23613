// Loaded into each pod's process, in place of the cluster's DNS. No name resolves but those in REACHABLE_SERVICES.
const dns = require("node:dns");
const { isIP } = require("node:net");

const reachable = ["localhost", ...process.env.REACHABLE_SERVICES.split(",")];
const notFound = (name) => Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), { code: "ENOTFOUND" });

dns.promises.lookup = async (name, options) => {
  if (!isIP(name) && !reachable.includes(name)) throw notFound(name);
  const found = { address: isIP(name) ? name : "127.0.0.1", family: isIP(name) || 4 };
  return options?.all ? [found] : found;
};
dns.promises.resolveTxt = (name) => Promise.reject(notFound(name));
dns.lookup = (name, options, done = options) => {
  dns.promises.lookup(name, options).then((found) => done(null, found.address ?? found, found.family), done);
};
