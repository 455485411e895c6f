// What a lab has around Berth: a certified OIDC issuer, a mail server, and a proxy that ends TLS for the master.
// The tests steer it under /control on the issuer's port.

import http from "node:http";
import https from "node:https";
import Provider from "oidc-provider";
import { SMTPServer } from "smtp-server";

const { issuerPort, mailPort, tlsPort, masterUrl, key, cert } = JSON.parse(process.argv[2]);
const groupsOf = new Map();
const mails = [];

const provider = new Provider(`http://127.0.0.1:${issuerPort}`, {
  clients: [{
    client_id: "berth",
    client_secret: "the-clients-secret",
    grant_types: ["authorization_code", "refresh_token"],
    redirect_uris: [`https://localhost:${tlsPort}/auth/callback`],
  }],
  claims: { email: ["email"], groups: ["groups"] },
  // Its own pages load a font from elsewhere.
  features: { devInteractions: { enabled: false } },
  renderError: (context, error) => (context.body = JSON.stringify(error)),
  findAccount: (_, name) => groupsOf.has(name)
    ? { accountId: name, claims: () => ({ sub: name, email: `${name}@example.com`, groups: groupsOf.get(name) }) }
    : undefined,
  pkce: { required: () => true },
  rotateRefreshToken: true,
  // Berth asks again each time that this is over.
  ttl: { AccessToken: 8 },
});

async function interact(request, response, name) {
  if (!name) {
    response.setHeader("Content-Type", "text/html");
    return response.end('<form><input id="account" name="account"><button id="enter">Enter</button></form>');
  }
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: name, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId: name }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const issue = provider.callback();
http.createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://issuer");
  const name = searchParams.get("account");
  if (pathname.startsWith("/interaction/")) return interact(request, response, name);
  if (pathname !== "/control") return issue(request, response);
  if (searchParams.has("group")) groupsOf.set(name, searchParams.getAll("group"));
  else groupsOf.delete(name);
  return response.end(JSON.stringify(mails));
}).listen(issuerPort, "127.0.0.1");

new SMTPServer({
  disabledCommands: ["STARTTLS"],
  disableReverseLookup: true,
  allowInsecureAuth: true,
  onAuth: ({ username, password }, _, done) => done(password === "mail-password" ? null : new Error("no"), { user: username }),
  onData: async (stream, { envelope }, done) => {
    const text = Buffer.concat(await stream.toArray()).toString();
    mails.push({ to: envelope.rcptTo.map((it) => it.address), text });
    done();
  },
}).listen(mailPort, "127.0.0.1");

https.createServer({ key, cert }, (request, response) => {
  const inner = http.request(masterUrl + request.url, { method: request.method, headers: request.headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode, answer.headers)));
  request.pipe(inner.on("error", () => response.destroy()));
}).listen(tlsPort, "127.0.0.1");
