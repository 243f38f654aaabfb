import { invalidParameter, page } from './arm.js';
import type { World } from './world.js';

const DAY_MS = 24 * 60 * 60_000;
const KEPT_MS = 90 * DAY_MS;
/** An entry can be read only minutes later. */
const LAG_MS = 10 * 60_000;
const FILTER =
  /^eventTimestamp ge '([^']+)' and eventTimestamp le '([^']+)' and resourceUri eq '([^']+)'$/;

/** How the writes of plain VMs ended. */
export class ActivityLog {
  readonly #world: World;
  /** By lower-cased resource id. */
  readonly #entries = new Map<string, { at: number; status: string }[]>();

  constructor(world: World) {
    this.#world = world;
    world.router.add({
      operation: 'activityLogs.list',
      pattern:
        'GET /subscriptions/{subscription}/providers/Microsoft.Insights/eventtypes/management/values',
      handle: (request) => {
        const now = world.timeline.now();
        const [, from = '', to = '', id] =
          FILTER.exec(request.url.searchParams.get('$filter') ?? '') ?? [];
        if (id === undefined || Date.parse(from) < now - KEPT_MS)
          throw invalidParameter(
            '$filter',
            'Give one resource, and a time within the last 90 days.',
          );
        const entries = (this.#entries.get(id.toLowerCase()) ?? []).filter(
          ({ at }) => at >= Date.parse(from) && at <= Math.min(Date.parse(to), now - LAG_MS),
        );
        return page(request, world.settings.pageSize, [...entries.entries()], {
          keyOf: ([index]) => String(index).padStart(6, '0'),
          render: ([, { status }]) => ({
            operationName: { value: 'Microsoft.Compute/virtualMachines/write' },
            status: { value: status },
          }),
        });
      },
    });
  }

  note(resourceId: string, status: string): void {
    const key = resourceId.toLowerCase();
    this.#entries.set(key, [
      ...(this.#entries.get(key) ?? []),
      { at: this.#world.timeline.now(), status },
    ]);
  }
}
