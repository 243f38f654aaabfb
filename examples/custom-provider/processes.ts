// The "cloud", where a real provider has its SDK. A machine is a process with a folder of marker
// files. The processes outlive the provider, so a restart finds them again.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const WORKER = fileURLToPath(new URL('worker.js', import.meta.url));

export interface LocalProcess {
  readonly name: string;
  readonly status: 'starting' | 'up' | 'stopping' | 'refused' | 'crashed' | 'exited';
}

/** A worker removes its folder as it stops, which may be in the middle of any call. */
function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

async function isAlive(folder: string): Promise<boolean> {
  const pid = Number(await readFile(join(folder, 'pid'), 'utf8').catch(unlessGone));
  try {
    // With no id yet, it is being started. Signal 0 only asks, so a reused id comes to no harm.
    return !pid || process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function statusOf(folder: string): Promise<LocalProcess['status']> {
  // First, since a process that is found dead has written all its markers.
  const alive = await isAlive(folder);
  const markers = await readdir(folder).catch(unlessGone);
  if (!markers || (!alive && markers.includes('ready'))) return 'exited';
  if (markers.includes('stop')) return alive ? 'stopping' : 'exited';
  if (!alive) return markers.includes('refused') ? 'refused' : 'crashed';
  return markers.includes('ready') ? 'up' : 'starting';
}

export async function listProcesses(pool: string): Promise<LocalProcess[]> {
  const entries = (await readdir(pool, { withFileTypes: true }).catch(unlessGone)) ?? [];
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(
    names.map(async (name) => ({ name, status: await statusOf(join(pool, name)) })),
  );
}

/** The name is the idempotency key: one that is taken starts nothing more. */
export async function startProcess(pool: string, name: string): Promise<void> {
  const folder = join(pool, name);
  const made = await mkdir(folder, { recursive: true });
  if (made === undefined) return;
  const child = spawn(process.execPath, [WORKER, folder], { detached: true, stdio: 'ignore' });
  child.unref();
  try {
    await once(child, 'spawn');
    await writeFile(join(folder, 'pid'), String(child.pid));
  } catch (error) {
    // With no process id, it would be listed as starting for ever.
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

export async function stopProcess(pool: string, name: string): Promise<void> {
  const folder = join(pool, name);
  if (await isAlive(folder)) await writeFile(join(folder, 'stop'), '').catch(unlessGone);
  else await rm(folder, { recursive: true, force: true });
}
