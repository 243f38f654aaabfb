// A model that asks for an image's latest version stays the same when a newer one is published.
import type { ImageReference } from '@azure/arm-compute';
import { COMPUTE_API } from './arm/arm.js';
import { listAt } from './arm/pages.js';
import { shortLocation } from './location.js';
import type { AzureMachine } from './machine.js';
import { doingWithout } from './permissions/denial.js';
import type { Services } from './services.js';

/** Where an image's versions are listed. */
export interface LatestImage {
  /** A resource id, or a path below the subscription's Compute location. */
  readonly path: string;
  readonly right: string;
}

interface Version {
  readonly name?: string;
  readonly properties?: {
    readonly provisioningState?: string;
    readonly excludeFromLatest?: boolean;
    readonly publishingProfile?: {
      readonly excludeFromLatest?: boolean;
      readonly targetRegions?: readonly {
        readonly name?: string;
        readonly excludeFromLatest?: boolean;
      }[];
    };
  };
}

const IN_GALLERY = /^(.*\/(\w*galleries)\/[^/]+\/images\/[^/]+)(?:\/versions\/latest)?$/i;

/** Gives `undefined` for an image whose version is fixed. */
export function latestImageOf(image: ImageReference | undefined): LatestImage | undefined {
  const {
    id,
    sharedGalleryImageId,
    communityGalleryImageId,
    publisher,
    offer = '',
    sku = '',
    version,
  } = image ?? {};
  const [, definition, gallery] =
    IN_GALLERY.exec(id ?? sharedGalleryImageId ?? communityGalleryImageId ?? '') ?? [];
  if (definition !== undefined) {
    const right = `Microsoft.Compute/${id ? '' : 'locations/'}${gallery}/images/versions/read`;
    return { path: `${definition.split('/').map(encodeURIComponent).join('/')}/versions`, right };
  }
  if (!publisher || version?.toLowerCase() !== 'latest') return undefined;
  const parts = ['publishers', publisher, 'artifacttypes', 'vmimage', 'offers', offer, 'skus', sku];
  return {
    path: `/${parts.map(encodeURIComponent).join('/')}/versions`,
    right: 'Microsoft.Compute/locations/publishers/artifacttypes/offers/skus/versions/read',
  };
}

/** A version that a new VM would not get must not make the old ones outdated, or no roll would end it. */
function isOnOffer({ properties = {} }: Version, location: string): boolean {
  const {
    provisioningState = 'Succeeded',
    excludeFromLatest,
    publishingProfile: profile,
  } = properties;
  const here = profile?.targetRegions?.find(({ name = '' }) => shortLocation(name) === location);
  const isExcluded = here?.excludeFromLatest ?? profile?.excludeFromLatest ?? excludeFromLatest;
  return provisioningState === 'Succeeded' && !isExcluded && (!profile?.targetRegions || !!here);
}

/** Whether a new VM would get a later version than each of these has, by id. */
export async function imageDrift(
  { arm, config, warn }: Services,
  image: LatestImage | undefined,
  machines: readonly AzureMachine[],
  { location, ...request }: { location: string; groupId: string; signal: AbortSignal },
): Promise<Map<string, boolean>> {
  if (!image) return new Map();
  const { path, right } = image;
  const scope = /^\/subscriptions\//i.test(path)
    ? ''
    : `/subscriptions/${encodeURIComponent(config.subscriptionId)}/providers/Microsoft.Compute/locations/${encodeURIComponent(location)}`;
  const versions = await listAt(
    arm,
    { ...request, operation: 'imageVersions.list' },
    `${scope}${path}?api-version=${COMPUTE_API}`,
    (version: Version) => (isOnOffer(version, location) ? version.name : undefined),
  ).catch(doingWithout(warn, 'a newer image is not noticed', right));

  const collator = new Intl.Collator('en', { numeric: true });
  const newest = versions?.sort((a, b) => collator.compare(a, b)).at(-1);
  return new Map(
    machines.flatMap(({ id, imageVersion }) =>
      newest && imageVersion ? [[id, collator.compare(imageVersion, newest) < 0]] : [],
    ),
  );
}
