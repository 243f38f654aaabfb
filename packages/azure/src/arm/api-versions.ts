import type { PipelinePolicy } from '@azure/core-rest-pipeline';
import type { AzureApiVersions } from '../config/config.js';

/** By what follows a path's last `/providers/`. The first match counts. */
const SERVICES: readonly [resource: RegExp, service: keyof AzureApiVersions][] = [
  [/^Microsoft\.Compute\/disks\b/i, 'disks'],
  [/^Microsoft\.Compute\/skus\b/i, 'skus'],
  [/^Microsoft\.Compute\//i, 'compute'],
  [/^Microsoft\.Network\//i, 'network'],
  [/^Microsoft\.Storage\//i, 'storage'],
  [/^Microsoft\.ContainerService\//i, 'containerService'],
];
/** Azure signs the link to an operation, so it is followed as given. */
const OPERATION = /\/locations\/[^/]+\/\w*operation\w*\//i;
/** Asked in the one version that every cloud serves. */
const ONE_VERSION =
  /^Microsoft\.(Authorization\/permissions|Insights\/.+|Compute\/virtualMachineScaleSets\/[^/]+\/networkInterfaces)$/i;
const VERSION = /(?<=[?&]api(?:-|%2D)version=)[^&]*/i;

/** The Compute SDK has its versions built in and takes no others, so they are replaced in the URL. */
export function apiVersionPolicy(versions: AzureApiVersions): PipelinePolicy {
  return {
    name: 'nodegroupsApiVersions',
    sendRequest: (request, next) => {
      const resource =
        new URL(request.url).pathname.split(/\/providers\/(?=Microsoft\.)/i).at(-1) ?? '';
      const service = SERVICES.find(([pattern]) => pattern.test(resource))?.[1] ?? 'resources';
      const isFixed = OPERATION.test(resource) || ONE_VERSION.test(resource);
      const version = isFixed ? undefined : versions[service];
      if (version !== undefined) request.url = request.url.replace(VERSION, version);
      return next(request);
    },
  };
}
