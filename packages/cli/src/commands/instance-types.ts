import { CloudError, type CloudProvider } from '@nodegroups/core';
import { quote, throwIfAborted, toCloudError } from '@nodegroups/core/driver';
import type { Command } from 'commander';
import { hourlyPrice, INSTANCE_TYPE_LABEL } from '../hourly-price.js';
import type { Invocation } from '../invocation.js';
import { mapGently } from '../map-gently.js';
import { misuse } from '../mistake.js';
import type { Column } from '../output/table.js';
import { type OutputFlags, outputOption } from '../output/terminal.js';
import type { InstanceTypeRow } from '../providers/clouds.js';

interface InstanceTypesFlags extends OutputFlags {
  readonly available?: boolean;
  readonly prices?: boolean;
}

type Row = Partial<InstanceTypeRow> & { readonly name: string; readonly hourlyPrice?: number };

/** Each price is a call to the cloud. */
const MOST_PRICES = 50;

const COLUMNS: Column<Row>[] = [
  { heading: 'TYPE', cell: (row) => row.name },
  { heading: 'ARCH', cell: (row) => row.arch, optional: true },
  { heading: 'VCPUS', cell: (row) => row.vcpus, optional: true },
  {
    heading: 'MEMORY GIB',
    cell: ({ memoryMiB }) => memoryMiB && Number((memoryMiB / 1024).toFixed(2)),
    optional: true,
  },
  { heading: 'GPUS', cell: (row) => row.gpus || undefined, optional: true },
];
const PRICE_COLUMN: Column<Row> = {
  heading: '$/HOUR',
  cell: (row) => row.hourlyPrice?.toFixed(4),
  numeric: true,
};

function matching(rows: readonly Row[], text: string): Row[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  return rows
    .filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()))
    .sort((a, b) => compare(a.name, b.name));
}

async function onOffer(provider: CloudProvider, known: readonly Row[], signal: AbortSignal) {
  const names = await provider.getAvailableMachineTypes?.({ signal });
  if (!names) throw new CloudError('unsupported', `${provider.name} lists no instance types`);
  const byName = new Map(known.map((row) => [row.name.toLowerCase(), row]));
  return names.map((name): Row => ({ ...byName.get(name.toLowerCase()), name }));
}

function withPrices({ host }: Invocation, provider: CloudProvider, rows: readonly Row[]) {
  if (rows.length > MOST_PRICES)
    throw misuse(
      `--prices serves ${MOST_PRICES} types, and ${rows.length} match: narrow the search`,
    );
  return mapGently(rows, async (row): Promise<Row> => {
    const node = { metadata: { labels: { [INSTANCE_TYPE_LABEL]: row.name } } };
    try {
      return { ...row, hourlyPrice: await hourlyPrice(provider, node, host) };
    } catch (error) {
      throwIfAborted(host.signal);
      // No region sells every type.
      if (toCloudError(error).code === 'not-found') return row;
      throw error;
    }
  });
}

async function findTypes(invocation: Invocation, text: string, flags: InstanceTypesFlags) {
  const known = await invocation.cloud.instanceTypes?.();
  if (known && !flags.available && !flags.prices) return matching(known, text);
  return invocation.withProvider({ readOnly: true }, async (provider) => {
    const all =
      known && !flags.available ? known : await onOffer(provider, known ?? [], invocation.signal);
    const rows = matching(all, text);
    return flags.prices ? withPrices(invocation, provider, rows) : rows;
  });
}

export function addInstanceTypes(program: Command, invocation: Invocation): void {
  const { terminal } = invocation;
  program
    .command('instance-types')
    .description("list the cloud's instance types; it needs no account")
    .argument('[text]', 'only those whose name holds this', '')
    .option('--available', 'ask the cloud which ones this region and account can launch')
    .option('--prices', `ask the cloud for on-demand Linux prices, of ${MOST_PRICES} types at most`)
    .addOption(outputOption())
    .action(async (text: string, flags: InstanceTypesFlags) => {
      const rows = await findTypes(invocation, text, flags);
      await terminal.result(flags, rows, () => {
        if (rows.length > 0)
          terminal.table(flags.prices ? [...COLUMNS, PRICE_COLUMN] : COLUMNS, rows);
        else terminal.note(`No instance type has ${quote(text)} in its name.`);
      });
    });
}
