import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export function readManifest(directory) {
  return JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
}

/** Every folder of packages/, with its manifest. */
export function workspacePackages() {
  return readdirSync(join(root, 'packages'))
    .map((name) => ({ name, directory: join(root, 'packages', name) }))
    .filter(({ directory }) => existsSync(join(directory, 'package.json')))
    .map((entry) => ({ ...entry, manifest: readManifest(entry.directory) }));
}

/** What an install from git calls an entry point: `@nodegroups/core/driver` is `nodegroups/driver`. */
export const allInOneName = (name) => name.replace(/^@nodegroups(\/core)?/, 'nodegroups');

/** A package's entry points, by the stem of their file: `index` for ".", `driver` for "./driver". */
export function entryPoints(manifest) {
  return Object.keys(manifest.exports ?? {})
    .filter((path) => !path.endsWith('.json'))
    .map((path) => (path === '.' ? 'index' : path.slice(2)));
}
