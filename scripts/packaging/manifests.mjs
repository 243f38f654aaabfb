// The manifests that users get, derived from the workspace's own.
import { entryPoints, readManifest, root, workspacePackages } from '../workspace.mjs';

const isOurs = (name) => name.startsWith('@nodegroups/');
const sorted = (entries) => Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));

/** `entries` pairs each subpath, such as `./driver`, with its file under dist/, without the ending. */
function entryFields(entries) {
  if (entries.length === 0) return {};
  const conditions = (file) => ({
    // First, so that Node's `require` and `import` share one copy.
    'module-sync': `./dist/${file}.js`,
    import: `./dist/${file}.js`,
    require: `./dist/cjs/${file}.js`,
  });
  const [, main] = entries.find(([subpath]) => subpath === '.');
  const others = entries.filter(([subpath]) => subpath !== '.');
  const types = others.map(([subpath, file]) => [subpath.slice(2), [`./dist/cjs/${file}.d.ts`]]);
  return {
    exports: {
      ...Object.fromEntries(entries.map(([subpath, file]) => [subpath, conditions(file)])),
      './package.json': './package.json',
    },
    // For resolvers that ignore `exports`, such as TypeScript's node10.
    main: `./dist/cjs/${main}.js`,
    ...(others.length > 0 && { typesVersions: { '*': Object.fromEntries(types) } }),
  };
}

const subpathOf = (...parts) => ['.', ...parts.filter((part) => part !== 'index')].join('/');

/** The manifest in a package's tarball. */
export function publishedManifest({ manifest }) {
  const { devDependencies, scripts, dependencies = {}, ...kept } = manifest;
  const ranges = Object.entries(dependencies).map(([name, range]) => [
    name,
    isOurs(name) ? `^${manifest.version}` : range,
  ]);
  return {
    ...kept,
    ...entryFields(entryPoints(manifest).map((stem) => [subpathOf(stem), stem])),
    dependencies: sorted(ranges),
  };
}

function mergeRanges(lists) {
  const merged = new Map();
  for (const [name, range] of lists.flatMap((list) => Object.entries(list ?? {}))) {
    if ((merged.get(name) ?? range) !== range)
      throw new Error(`The packages disagree on ${name}: ${merged.get(name)} or ${range}`);
    merged.set(name, range);
  }
  return [...merged];
}

/** The root's manifest as it should be: that of every package in one, with core at the top. */
export function allInOneManifest() {
  const current = readManifest(root);
  const packages = workspacePackages();
  const manifests = packages.map(({ manifest }) => manifest);
  for (const { name, version } of manifests) {
    if (version !== current.version) throw new Error(`${name} is not at ${current.version}`);
  }

  const entries = packages.flatMap(({ name, manifest }) =>
    entryPoints(manifest).map((stem) => [
      name === 'core' ? subpathOf(stem) : subpathOf(name, stem),
      `${name}/${stem}`,
    ]),
  );
  const commands = packages.flatMap(({ name, manifest }) =>
    Object.entries(manifest.bin ?? {}).map(([command, path]) => [
      command,
      path.replace('./dist/', `./dist/${name}/`),
    ]),
  );
  // A git install builds the declarations, for which it needs the packages' types and peers.
  const types = manifests
    .flatMap(({ devDependencies = {} }) => Object.entries(devDependencies))
    .filter(([name]) => name.startsWith('@types/'));
  const dependencies = mergeRanges(manifests.map((manifest) => manifest.dependencies));
  const peers = mergeRanges(manifests.map((manifest) => manifest.peerDependencies));

  return {
    ...current,
    bin: Object.fromEntries(commands),
    imports: Object.assign({}, ...manifests.map(({ imports }) => imports)),
    ...entryFields(Object.entries(sorted(entries))),
    dependencies: sorted(dependencies.filter(([name]) => !isOurs(name))),
    devDependencies: sorted([...types, ...Object.entries(current.devDependencies), ...peers]),
    peerDependencies: sorted(peers),
    peerDependenciesMeta: sorted(peers.map(([name]) => [name, { optional: true }])),
  };
}
