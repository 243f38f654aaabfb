import { constants, verify, X509Certificate } from 'node:crypto';
import type { ArmReply, ArmRequest } from '../arm.js';
import type { Route } from '../router.js';

/** An application or a managed identity, with the proofs that it may sign in by. */
export interface FakeAzurePrincipal {
  /** ARM then sees the bearer token `token-of-<clientId>`. */
  readonly clientId: string;
  readonly secret?: string | undefined;
  /** As PEM, without its key. */
  readonly certificate?: string | undefined;
  readonly federatedToken?: string | undefined;
  /** Served at `/msi/token`, for `IDENTITY_ENDPOINT`. A user-assigned one is given as its resource id. */
  readonly managedIdentity?: 'system' | `/${string}` | undefined;
}

const TOKEN_LIFE_SECONDS = 86_400;

function isSignedBy(assertion: string, certificate: string): boolean {
  const [header = '', payload = '', signature = ''] = assertion.split('.');
  const { publicKey, fingerprint256 } = new X509Certificate(certificate);
  const thumbprint = Buffer.from(fingerprint256.replaceAll(':', ''), 'hex').toString('base64url');
  const key = { key: publicKey, padding: constants.RSA_PKCS1_PSS_PADDING };
  return (
    Buffer.from(header, 'base64url').toString().includes(thumbprint) &&
    verify('sha256', Buffer.from(`${header}.${payload}`), key, Buffer.from(signature, 'base64url'))
  );
}

function isProved(
  { secret, certificate, federatedToken }: FakeAzurePrincipal,
  form: URLSearchParams,
): boolean {
  const assertion = form.get('client_assertion');
  if (assertion === null) return form.get('client_secret') === secret;
  return (
    assertion === federatedToken ||
    (certificate !== undefined && isSignedBy(assertion, certificate))
  );
}

function grant(principal: FakeAzurePrincipal | undefined, resource: string | null): ArmReply {
  if (!principal) {
    const description = 'AADSTS7000215: The client is unknown, or its proof is not valid.';
    return { status: 401, body: { error: 'invalid_client', error_description: description } };
  }
  return {
    status: 200,
    body: {
      token_type: 'Bearer',
      access_token: `token-of-${principal.clientId}`,
      resource: resource ?? undefined,
      expires_in: TOKEN_LIFE_SECONDS,
      // By the real clock, which is the one that the SDK checks.
      expires_on: String(Math.floor(Date.now() / 1000) + TOKEN_LIFE_SECONDS),
    },
  };
}

function describeAuthority({ url }: ArmRequest, tenant: string): ArmReply {
  const authority = `${url.origin}/${tenant}`;
  return {
    status: 200,
    body: {
      issuer: `${authority}/v2.0`,
      authorization_endpoint: `${authority}/oauth2/v2.0/authorize`,
      token_endpoint: `${authority}/oauth2/v2.0/token`,
      jwks_uri: `${authority}/discovery/v2.0/keys`,
    },
  };
}

/** What Go's clients ask ARM before they sign in. Only a cloud of the name they were given counts. */
function describeClouds({ url }: ArmRequest): ArmReply {
  const here = `${url.origin}/`;
  const authentication = { loginEndpoint: here, audiences: [here] };
  return {
    status: 200,
    body: [{ name: 'AzureStackCloud', resourceManager: here, authentication }],
  };
}

/** Entra ID's client-credentials flow, and a managed identity's endpoint as App Service offers it. */
export function signInRoutes(principals: readonly FakeAzurePrincipal[]): Route[] {
  const redeem = ({ text }: ArmRequest): ArmReply => {
    const form = new URLSearchParams(text);
    const principal = principals.find(
      (each) => each.clientId === form.get('client_id') && isProved(each, form),
    );
    return grant(principal, form.get('resource'));
  };
  const routes: Route[] = [
    { operation: 'signIn.discover', pattern: 'GET /metadata/endpoints', handle: describeClouds },
    {
      operation: 'signIn.discover',
      pattern: 'GET /{tenant}/v2.0/.well-known/openid-configuration',
      handle: (request) => describeAuthority(request, request.param('tenant')),
    },
    {
      operation: 'signIn.discover',
      pattern: 'GET /adfs/.well-known/openid-configuration',
      handle: (request) => describeAuthority(request, 'adfs'),
    },
    { operation: 'signIn.token', pattern: 'POST /{tenant}/oauth2/v2.0/token', handle: redeem },
    { operation: 'signIn.token', pattern: 'POST /{tenant}/oauth2/token', handle: redeem },
    {
      operation: 'signIn.managedIdentity',
      pattern: 'GET /msi/token',
      handle({ url: { searchParams: query } }) {
        const wanted = query.get('client_id') ?? query.get('mi_res_id') ?? 'system';
        const principal = principals.find(
          ({ clientId, managedIdentity }) =>
            managedIdentity && [clientId, managedIdentity].includes(wanted),
        );
        return grant(principal, query.get('resource'));
      },
    },
  ];
  return routes.map((route) => ({ ...route, external: true }));
}
