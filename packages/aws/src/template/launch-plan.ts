import type {
  InstanceRequirements,
  LaunchTemplateSpecification,
} from '@aws-sdk/client-auto-scaling';
import type { Tags } from '../groups/tags.js';

/** One way in which a group launches instances. What it leaves open, its template decides. */
export interface LaunchSource {
  readonly template?: LaunchTemplateSpecification;
  readonly configurationName?: string;
  readonly instanceType?: string;
  readonly requirements?: InstanceRequirements;
  readonly imageId?: string;
}

export type Market = 'on-demand' | 'spot' | 'both';

/** What a group would launch, and where. */
export interface LaunchPlan {
  readonly name: string;
  readonly zones: readonly string[];
  readonly tags: Tags;
  readonly sources: readonly LaunchSource[];
  /** Without a mixed instances policy, the launch template or configuration decides. */
  readonly market?: Market;
}
