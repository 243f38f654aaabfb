// Which way imports may point. `npm run check` applies it to each package's source.
import { workspacePackages } from './scripts/workspace.mjs';

/** The packages that each may use besides core. */
const MAY_USE = {
  addons: ['kube', 'aws'],
  cli: ['azure', 'aws', 'gce', 'testing', 'grpc', 'kube', 'addons', 'metal'],
};

/** Heavy libraries, and the only packages that may bring them. */
const OWNERS = {
  '@azure/': ['azure'],
  '@aws-sdk/': ['aws', 'addons'],
  'google-auth-library/': ['gce'],
  '@grpc/': ['grpc'],
  '@kubernetes/': ['kube', 'addons', 'metal'],
  'ssh2/': ['metal'],
};

/** Core's folders. Each may import only those before it. */
const LAYERS = ['model', 'runtime', 'procedures', 'provider'];

const anyOf = (names) => `(${names.join('|')})`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('circle', {}, { circular: true }),
    forbid('unresolved', {}, { couldNotResolve: true }),
    forbid(
      'undeclared',
      {},
      {
        dependencyTypes: ['npm-no-pkg', 'npm-unknown', 'npm-dev'],
        dependencyTypesNot: ['npm-peer'],
      },
    ),
    forbid(
      'into-another-package-by-path',
      { path: '^(packages/[^/]+/)' },
      { dependencyTypes: ['local'], pathNot: ['^$1', '^packages/[^/]+/dist/'] },
    ),
    ...workspacePackages().map(({ name }) =>
      forbid(
        'against-the-design',
        { path: `^packages/${name}/` },
        {
          path: '^packages/',
          pathNot: `^packages/${anyOf([name, 'core', ...(MAY_USE[name] ?? [])])}/`,
        },
      ),
    ),
    ...Object.entries(OWNERS).map(([library, owners]) =>
      forbid(
        'heavy-library',
        { pathNot: `^packages/${anyOf(owners)}/` },
        { path: `node_modules/${library}` },
      ),
    ),
    ...LAYERS.slice(0, -1).map((layer, at) =>
      forbid(
        'against-the-layers',
        { path: `^packages/core/src/${layer}/` },
        { path: `^packages/core/src/${anyOf(LAYERS.slice(at + 1))}/` },
      ),
    ),
    forbid(
      'impure-model',
      { path: '^packages/core/src/model/' },
      { path: '^packages/core/src/(abort|clock|calls/|spi/(group-)?driver)' },
    ),
  ],
  options: {
    // Type imports count.
    tsPreCompilationDeps: true,
    doNotFollow: { path: ['node_modules', '/dist/'] },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
      mainFields: ['main', 'types'],
    },
  },
};
