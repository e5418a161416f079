// A real provider of OpenID Connect, on loopback. Whoever `user` names agrees to every login.

import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import OpenIdProvider from "oidc-provider";

const CLIENT = { client_id: "turnpike", client_secret: "a secret of the client" };

export class Provider {
  /** Their claims. Without a user, the login is declined. */
  user;
  #http = createServer();

  static async start() {
    const provider = new Provider();
    await once(provider.#http.listen(0, "127.0.0.1"), "listening");
    provider.issuer = `http://127.0.0.1:${provider.#http.address().port}`;
    provider.folder = await mkdtemp(join(tmpdir(), "turnpike-provider-"));
    provider.config = join(provider.folder, "config.toml");
    const fields = Object.entries({ name: "Club", issuer: provider.issuer, ...CLIENT });
    const lines = fields.map(([key, value]) => `${key} = "${value}"\n`);
    await writeFile(provider.config, `[[logins]]\n${lines.join("")}`);
    return provider;
  }

  /** Makes a server the provider's one client. */
  register(server) {
    const oidc = new OpenIdProvider(this.issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${server.url}/api/v1/logins/club/callback`] }],
      claims: { profile: ["name", "preferred_username"] },
      cookies: { keys: ["a key for cookies"] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_, accountId) => ({ accountId, claims: () => this.user }),
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    });
    const answer = oidc.callback();
    this.#http.removeAllListeners("request").on("request", async (request, response) => {
      if (!request.url.startsWith("/interaction/")) return answer(request, response);
      if (!this.user)
        return oidc.interactionFinished(request, response, { error: "access_denied" });
      const accountId = this.user.sub;
      const grant = new oidc.Grant({ accountId, clientId: CLIENT.client_id });
      grant.addOIDCScope("openid profile");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      return oidc.interactionFinished(request, response, result);
    });
  }

  /** Does a browser's part of a login, and gives the address that it is sent back to. */
  async follow(address) {
    const cookies = [];
    while (address.startsWith(this.issuer)) {
      const headers = { Cookie: cookies.join("; ") };
      const response = await fetch(address, { redirect: "manual", headers });
      cookies.push(...response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]));
      address = new URL(response.headers.get("Location"), address).href;
    }
    return address;
  }

  async stop() {
    this.#http.close().closeAllConnections();
    await rm(this.folder, { recursive: true });
  }
}
