import { createHmac } from 'node:crypto';
import { type ArmReply, type ArmRequest, Refusal } from '../arm.js';
import { endingOf } from '../operations.js';
import type { Route } from '../router.js';
import { Table } from '../table.js';
import type { World } from '../world.js';

export const STORAGE_ACCOUNT = 'simulatedvhds';
const STORAGE_KEY = Buffer.from('simulated storage key').toString('base64');

/** A NIC, a managed disk or a VHD blob: what a deleted VM leaves behind. */
export interface Part {
  /** A resource id, or a blob's address. */
  readonly id: string;
  /** The name of the VM that it was made for. */
  readonly vm: string;
  readonly tags: Readonly<Record<string, string>>;
}

export class Parts {
  readonly records: Table<Part>;
  readonly #world: World;
  /** The operations that are deleting parts, by the part's id. */
  readonly #deletes = new Map<string, string>();

  constructor(world: World) {
    this.#world = world;
    this.records = new Table(world.timeline);
    world.router.add(...this.#routes());
  }

  isAttached({ vm }: Part): boolean {
    return this.#world.fleet.all().some(({ name }) => name === vm);
  }

  #routes(): Route[] {
    const { groupPath, computePath } = this.#world;
    const nics = `${groupPath}/providers/Microsoft.Network/networkInterfaces`;

    return [
      {
        operation: 'networkInterfaces.delete',
        pattern: `DELETE ${nics}/{name}`,
        handle: (request) => this.#delete(request, nics),
      },
      {
        operation: 'disks.delete',
        pattern: `DELETE ${computePath}/disks/{name}`,
        handle: (request) => this.#delete(request, `${computePath}/disks`),
      },
      {
        operation: 'storageAccounts.listKeys',
        pattern: `POST ${groupPath}/providers/Microsoft.Storage/storageAccounts/${STORAGE_ACCOUNT}/listKeys`,
        handle: () => ({
          status: 200,
          body: {
            keys: [
              { keyName: 'key2', value: 'b3RoZXI=' },
              { keyName: 'key1', value: STORAGE_KEY },
            ],
          },
        }),
      },
      {
        operation: 'blobs.delete',
        pattern: 'DELETE /osdisk/{name}',
        external: true,
        handle: (request) => this.#deleteBlob(request),
      },
    ];
  }

  #delete(request: ArmRequest, collection: string): ArmReply {
    const { operations } = this.#world;
    const part = this.records.get(`${collection}/${request.param('name')}`);
    if (!part) return { status: 204 };
    if (this.isAttached(part))
      throw new Refusal(400, { code: 'InUse', message: `It is attached to the VM ${part.vm}.` });
    // A repeat joins the delete under way. One of its own could strike a later part of that name.
    const operation =
      this.#deletes.get(part.id) ??
      operations.start(() => {
        this.#deletes.delete(part.id);
        this.records.set(part.id, undefined);
        return endingOf(undefined);
      });
    this.#deletes.set(part.id, operation);
    return { status: 202, headers: operations.headersFor(operation, request, 202) };
  }

  #deleteBlob({ url, headers }: ArmRequest): ArmReply {
    const own = Object.keys(headers)
      .filter((name) => name.startsWith('x-ms-'))
      .sort();
    const signed = `DELETE${'\n'.repeat(12)}${own.map((name) => `${name}:${headers[name]}\n`).join('')}/${STORAGE_ACCOUNT}${url.pathname}`;
    const signature = createHmac('sha256', Buffer.from(STORAGE_KEY, 'base64'))
      .update(signed)
      .digest('base64');
    if (headers['authorization'] !== `SharedKey ${STORAGE_ACCOUNT}:${signature}`)
      return { status: 403 };
    const blob = this.records.get(url.href);
    if (!blob) return { status: 404 };
    if (this.isAttached(blob)) return { status: 412 };
    this.records.set(blob.id, undefined);
    return { status: 202 };
  }
}
