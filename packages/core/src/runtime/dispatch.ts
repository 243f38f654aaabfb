// A planned write as a call to the driver.
import type { MachineData } from '../api/node-group.js';
import type { TargetPolicy } from '../model/group.js';
import { cloudTarget } from '../model/target/cloud-target.js';
import { localTarget } from '../model/target/local-target.js';
import type { Write, WriteOf } from '../model/write.js';
import type { GroupCall, GroupDriver } from '../spi/group-driver.js';
import type { Accepted } from '../spi/replies.js';

export interface DriverWrite {
  /** Names it in events and errors. */
  readonly operation: string;
  readonly run: (call: GroupCall) => Promise<Accepted | void> | undefined;
}

/** How a driver's groups are sized. `size` is the cloud's target after the write. */
export interface Sizing {
  readonly policy: TargetPolicy;
  readonly canAdd?: boolean;
  /** Present if the machines of a launch can each have their own data. */
  readonly checkMachineData?: (data: MachineData) => void;
  raise(size: number, count: number, replacing?: readonly string[]): DriverWrite;
  cancel(size: number): DriverWrite | undefined;
}

/** The one place that asks whether the cloud keeps a target. */
export function sizingOf(driver: GroupDriver): Sizing {
  if (driver.resize) {
    const resize = (size: number): DriverWrite => ({
      operation: 'resize',
      run: (call) => driver.resize(size, call),
    });
    const add = (_size: number, count: number): DriverWrite => ({
      operation: 'add',
      run: (call) => driver.add?.(count, call),
    });
    return {
      policy: cloudTarget,
      canAdd: driver.add !== undefined,
      raise: driver.add ? add : resize,
      cancel: resize,
    };
  }
  return {
    policy: localTarget,
    checkMachineData: driver.checkMachineData?.bind(driver),
    raise: (_size, count, replacing) => ({
      operation: 'launch',
      run: (call) => driver.launch(count, replacing ? { ...call, replacing } : call),
    }),
    // The placeholders exist only in the model.
    cancel: () => undefined,
  };
}

async function storeMark(
  driver: GroupDriver,
  { mark, bearers, stale }: WriteOf<'mark'>,
  call: GroupCall,
): Promise<Accepted | void> {
  if (driver.markGroup) return driver.markGroup(mark, call);
  if (bearers.length > 0) await driver.markMachines?.(bearers, mark, call);
  if (stale.length > 0) await driver.markMachines?.(stale, undefined, call);
}

export function dispatch(
  driver: GroupDriver,
  sizing: Sizing,
  write: Write,
  size: number,
): DriverWrite | undefined {
  switch (write.kind) {
    case 'raise': {
      const count = write.to - write.from;
      if (!write.atOnce) return sizing.raise(size, count, write.replacing);
      return { operation: 'launchAtOnce', run: (call) => driver.launchAtOnce?.(count, call) };
    }
    case 'cancel':
      return sizing.cancel(size);
    case 'remove': {
      const { machines, keepTarget } = write;
      return {
        operation: 'remove',
        run: (call) => driver.remove([...machines.values()], { ...call, keepTarget }),
      };
    }
    case 'shrink':
      return { operation: 'shrink', run: (call) => driver.shrink?.(size, call) };
    case 'protect':
      return {
        operation: 'protect',
        run: (call) => driver.protect?.([...write.machines.values()], write.on, call),
      };
    case 'power':
      return {
        operation: write.on ? 'start' : 'stop',
        run: (call) => driver.setPower?.([...write.machines.values()], write.on, call),
      };
    case 'mark':
      return { operation: 'mark', run: (call) => storeMark(driver, write, call) };
  }
}
