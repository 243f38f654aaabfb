// Has Google's own library sign in at a simulation on loopback, and look nowhere else.

/** `writeFile(name, text)` returns the file's path. */
export function gceSignIn(url, writeFile) {
  // A federated identity, since a service account's key always goes to Google for its token.
  const credentials = {
    type: 'external_account',
    audience: 'simulated',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${url}/token`,
    credential_source: { file: writeFile('subject-token', 'simulated') },
  };
  const config = ['[global]', 'project-id = simulated', 'local-zone = us-central1-a'];
  return {
    configFile: writeFile('gce.conf', [...config, `api-endpoint = ${url}`, ''].join('\n')),
    env: {
      GOOGLE_APPLICATION_CREDENTIALS: writeFile('credentials.json', JSON.stringify(credentials)),
      GOOGLE_CLOUD_PROJECT: 'simulated',
      METADATA_SERVER_DETECTION: 'none',
    },
  };
}
