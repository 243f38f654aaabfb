// Compiles code against the built packages as a user's project does.
import { join } from 'node:path';
import ts from 'typescript';
import { allInOneName, entryPoints, root, workspacePackages } from '../workspace.mjs';

/** The checks that `tsc --init` turns on, and that of the libraries' declarations as well. */
const SETTINGS = {
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ESNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noUncheckedSideEffectImports: true,
  verbatimModuleSyntax: true,
  isolatedModules: true,
  skipLibCheck: false,
  types: ['node'],
  typeRoots: [join(root, 'node_modules/@types')],
};

/** The declaration file of each entry point, by the name that imports it. */
export const entryFiles = new Map(
  workspacePackages().flatMap(({ directory, manifest }) =>
    entryPoints(manifest).map((point) => [
      point === 'index' ? manifest.name : `${manifest.name}/${point}`,
      join(directory, 'dist', `${point}.d.ts`),
    ]),
  ),
);

// A user installs the SDKs that their code imports; here the packages have them.
function libraryFiles() {
  return workspacePackages().flatMap(({ directory, manifest }) =>
    Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).flatMap((name) => {
      const { resolvedModule } = ts.resolveModuleName(
        name,
        join(directory, 'src/index.ts'),
        SETTINGS,
        ts.sys,
        undefined,
        undefined,
        ts.ModuleKind.ESNext,
      );
      return resolvedModule ? [[name, resolvedModule.resolvedFileName]] : [];
    }),
  );
}

/** `texts` holds, by path, the files that are not on disk. */
export function userProgram(files, texts = new Map()) {
  const allInOne = [...entryFiles].map(([name, file]) => [allInOneName(name), file]);
  const paths = [...libraryFiles(), ...entryFiles, ...allInOne].map(([name, file]) => [
    name,
    [file],
  ]);
  // Code that Node runs as it is imports `./other.ts`.
  const options = {
    ...SETTINGS,
    allowImportingTsExtensions: true,
    paths: Object.fromEntries(paths),
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => texts.get(path) ?? ts.sys.readFile(path);
  host.fileExists = (path) => texts.has(path) || ts.sys.fileExists(path);
  return ts.createProgram(files, options, host);
}

export const isOurs = (file) => !file.fileName.includes('/node_modules/');

/** Each error in one file of the program, as `line: message`. */
export function errorsIn(program, file) {
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
    ({ start, messageText }) =>
      `${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`,
  );
}
