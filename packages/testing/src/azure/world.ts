import type { Clock } from '@nodegroups/core';
import { Fleet } from './fleet.js';
import { Images } from './images.js';
import { Operations } from './operations.js';
import { Router } from './router.js';
import type { FakeAzureSettings } from './settings.js';
import { Timeline } from '../simulation/timeline.js';

/** Refuses, by throwing, machines that a quota does not allow. */
export type LaunchCheck = (launch: { size: string; count: number; spot: boolean }) => void;

/** What the simulated services share. */
export class World {
  readonly clock: Clock;
  readonly settings: FakeAzureSettings;
  readonly timeline: Timeline;
  readonly router = new Router();
  readonly images = new Images();
  readonly operations: Operations;
  readonly fleet: Fleet;
  checkLaunch: LaunchCheck = () => {};

  constructor(clock: Clock, settings: FakeAzureSettings) {
    this.clock = clock;
    this.settings = settings;
    this.timeline = new Timeline(clock);
    this.operations = new Operations(this.timeline, settings);
    this.fleet = new Fleet(this.timeline, settings);
    this.router.add(this.operations.route, ...this.images.routes);
  }

  get groupPath(): string {
    return `/subscriptions/${this.settings.subscriptionId}/resourceGroups/${this.settings.resourceGroup}`;
  }

  get computePath(): string {
    return `${this.groupPath}/providers/Microsoft.Compute`;
  }

  lagOf(reads: 'groups' | 'machines'): number {
    const { readLagMs, laggingReads } = this.settings;
    return laggingReads === 'all' || laggingReads === reads ? readLagMs : 0;
  }
}
