// Writes each built package's tarball to release/, or to the folder given.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { toCommonJs } from './packaging/commonjs.mjs';
import { modulesOf, toJson, writeFiles } from './packaging/files.mjs';
import { withJoinedCore } from './packaging/joined-core.mjs';
import { publishedManifest } from './packaging/manifests.mjs';
import { entryPoints, root, workspacePackages } from './workspace.mjs';

function readme({ manifest }) {
  const { name, description, license, engines, bin } = manifest;
  const imports = entryPoints(manifest).map((stem) =>
    stem === 'index' ? `\`${name}\`` : `\`${name}/${stem}\``,
  );
  const usage = bin
    ? `Start with \`npx ${Object.keys(bin)[0]} --help\`.`
    : `Use ${imports.join(' or ')} with \`import\` or \`require\`; types are included.`;
  return `# ${name}

${description}

${usage} It needs Node ${engines.node}.

It is part of nodegroups, a library that grows and shrinks groups of machines on Azure, AWS, GCE and
bare metal. The manual is in the \`docs\` folder of the nodegroups repository. Licence: ${license}.
`;
}

function stage(entry, folder) {
  // From the list of sources, since dist/ keeps the output of files that have been removed.
  const paths = modulesOf(entry).flatMap((stem) =>
    entry.manifest.exports ? [`${stem}.js`, `${stem}.d.ts`] : [`${stem}.js`],
  );
  const compiled = new Map(
    paths.map((path) => [path, readFileSync(join(entry.directory, 'dist', path), 'utf8')]),
  );
  const files = entry.name === 'core' ? withJoinedCore(compiled, '') : compiled;
  writeFiles(join(folder, 'dist'), files);
  if (entry.manifest.exports)
    writeFiles(join(folder, 'dist', 'cjs'), toCommonJs(files, entry.directory));
  writeFiles(folder, [
    ['package.json', toJson(publishedManifest(entry))],
    ['LICENSE', readFileSync(join(root, 'LICENSE'), 'utf8')],
    ['README.md', readme(entry)],
  ]);
  return folder;
}

const [given] = process.argv.slice(2);
const destination = resolve(root, given ?? 'release');
// `npm install release/*.tgz` must not pick up an older version.
if (given === undefined) rmSync(destination, { recursive: true, force: true });
mkdirSync(destination, { recursive: true });

const staging = mkdtempSync(join(tmpdir(), 'nodegroups-pack-'));
try {
  const folders = workspacePackages().map((entry) => stage(entry, join(staging, entry.name)));
  const flags = ['--loglevel=error', `--pack-destination=${destination}`];
  execFileSync('npm', ['pack', ...flags, ...folders], { cwd: staging, stdio: 'inherit' });
} finally {
  rmSync(staging, { recursive: true, force: true });
}
