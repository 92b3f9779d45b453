// The official SDK's authorisation server, with a user who always consents.
// It appends each grant to the file "grants". A file "expired" voids the tokens issued so far.
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, rmSync } from "node:fs";
import express from "express";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import {
  getOAuthProtectedResourceMetadataUrl,
  mcpAuthRouter,
} from "@modelcontextprotocol/sdk/server/auth/router.js";

export function protect(app, url) {
  const [clients, codes, tokens] = [new Map(), new Map(), new Set()];
  const issue = (grant, resource) => {
    if (String(resource) !== url.href) throw new InvalidGrantError("wrong resource");
    appendFileSync("grants", `${grant}\n`);
    const token = `access-marker-${randomUUID()}`;
    tokens.add(token);
    return { access_token: token, token_type: "Bearer", refresh_token: "refresh-marker" };
  };
  const provider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      registerClient: (client) => clients.set(client.client_id, client).get(client.client_id),
    },
    async authorize(client, { codeChallenge, redirectUri, state }, response) {
      const code = randomUUID();
      codes.set(code, codeChallenge);
      const iss = existsSync("mix-up") ? "https://example.com" : new URL("/", url).href;
      response.redirect(`${redirectUri}?${new URLSearchParams({ code, state, iss })}`);
    },
    challengeForAuthorizationCode: async (client, code) => codes.get(code),
    exchangeAuthorizationCode: async (client, code, verifier, uri, resource) => issue("code", resource),
    exchangeRefreshToken: async (client, token, scopes, resource) => issue("refresh", resource),
    async verifyAccessToken(token) {
      if (existsSync("expired")) {
        rmSync("expired");
        tokens.clear();
      }
      if (!tokens.has(token)) throw new InvalidTokenError("unknown token");
      return { token, clientId: "any", scopes: ["notes"], expiresAt: Date.now() / 1000 + 60 };
    },
  };

  // The SDK's token endpoint does not offer this grant.
  app.post("/token", express.urlencoded(), (request, response, next) => {
    const { grant_type, client_id, client_secret, scope, resource } = request.body;
    if (grant_type !== "client_credentials") return next();
    if (`${client_id} ${client_secret} ${scope}` === "ci secret-marker notes") {
      return response.json(issue("client_credentials", resource));
    }
    return response.status(401).json({ error: "invalid_client", error_description: `not ${client_secret}` });
  });
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL("/", url), resourceServerUrl: url, scopesSupported: ["notes"] }));
  app.use("/mcp", requireBearerAuth({ verifier: provider, resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(url) }));
}
