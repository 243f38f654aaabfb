import type { Route } from './router.js';

export const IMAGE = { publisher: 'Simulated', offer: 'server', sku: 'stable' };

const nameOf = (release: number): string => `1.0.${release}`;

/** Every image has the same versions, in the marketplace and in any gallery. */
export class Images {
  /** From 9, so that the next is not the greater as text. */
  #newest = 9;

  get newest(): string {
    return nameOf(this.#newest);
  }

  get routes(): Route[] {
    const versions = (): object[] =>
      Array.from({ length: this.#newest }, (_, at) => ({ name: nameOf(at + 1) }));
    return [
      {
        operation: 'virtualMachineImages.list',
        pattern:
          'GET /{scope*}/publishers/{publisher}/artifacttypes/vmimage/offers/{offer}/skus/{sku}/versions',
        handle: () => ({ status: 200, body: versions() }),
      },
      {
        operation: 'galleryImageVersions.listByGalleryImage',
        pattern: 'GET /{scope*}/galleries/{gallery}/images/{image}/versions',
        handle: () => ({ status: 200, body: { value: versions() } }),
      },
    ];
  }

  publish(): string {
    return nameOf(++this.#newest);
  }

  /** The reference as a VM that is made now shows it. */
  resolve(reference: Readonly<Record<string, unknown>>): Record<string, unknown> {
    const { version = 'latest' } = reference;
    return { ...reference, exactVersion: version === 'latest' ? this.newest : version };
  }
}
