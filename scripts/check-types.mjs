// Checks the built declarations under a user's strictest settings: that they are sound, that they fit
// each other (test/types/usage.mts), and that every optional input accepts `undefined`.
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { strictInputs } from './types/strict-inputs.mjs';
import { entryFiles, errorsIn, isOurs, userProgram } from './types/user-program.mjs';
import { root } from './workspace.mjs';

const usage = join(root, 'test/types/usage.mts');
const planted = join(root, 'test/types/planted.mts');
const entries = [...entryFiles.values()];
const program = userProgram([...entries, usage, planted]);

const faults = [
  ...program
    .getSourceFiles()
    .filter(isOurs)
    .flatMap((file) =>
      errorsIn(program, file).map((error) => `${relative(root, file.fileName)}:${error}`),
    ),
  ...strictInputs(program, entries).map((member) => `${member} must accept undefined`),
];

// The search leans on how the compiler represents `?`, and would pass in silence if that changed.
const found = strictInputs(program, [planted]).map((member) => member.split(' ')[0]);
if (
  !isDeepStrictEqual(
    new Set(found),
    new Set(['viaMethod', 'mapped', 'plain', 'nested', 'callback']),
  )
)
  faults.push(`of the faults in ${relative(root, planted)}, the search found: ${found.join(', ')}`);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
