import { CloudError } from '@nodegroups/core';
import { isRecord, quote, readDataFile, toCloudError } from '@nodegroups/core/driver';

/** What `--groups` holds. Only the provider knows what a group must be like. */
export interface GroupsFile<G = never> {
  readonly owner: string;
  readonly groups: readonly G[];
}

/** @throws CloudError `invalid-config`, which names the file. */
export async function readGroupsFile(
  path: string,
  check?: (file: GroupsFile) => Promise<void>,
): Promise<GroupsFile> {
  const fault = (reason: string): CloudError =>
    new CloudError('invalid-config', `${quote(path)}: ${reason}`);
  const data = await readDataFile(path);
  if (!isRecord(data)) throw fault('it must have the keys owner and groups');
  const { owner, groups, ...others } = data;
  const [stray] = Object.keys(others);
  if (stray !== undefined) throw fault(`it has ${quote(stray)}: use owner and groups`);
  if (typeof owner !== 'string')
    throw fault(owner ? `owner must be text, not ${quote(owner)}` : 'it names no owner');
  if (!Array.isArray(groups) || groups.length === 0)
    throw fault('groups must be a list of one or more');

  const file = { owner, groups: groups as never[] };
  await check?.(file).catch((thrown: unknown) => {
    throw fault(toCloudError(thrown).message);
  });
  return file;
}
