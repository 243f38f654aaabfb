import { CloudError, type ObjectMeta } from '@nodegroups/core';
import { quote } from '@nodegroups/core/driver';

/** The parts of a Kubernetes Service that a load balancer is made from. `V1Service` fits. */
export interface Service {
  metadata?: (ObjectMeta & { uid?: string | undefined }) | undefined;
  spec?:
    | {
        ports?:
          | {
              name?: string | undefined;
              protocol?: string | undefined;
              port: number;
              nodePort?: number | undefined;
            }[]
          | undefined;
        ipFamilies?: string[] | undefined;
        sessionAffinity?: string | undefined;
        loadBalancerIP?: string | undefined;
        loadBalancerClass?: string | undefined;
        loadBalancerSourceRanges?: string[] | undefined;
        externalTrafficPolicy?: string | undefined;
        healthCheckNodePort?: number | undefined;
      }
    | undefined;
}

/** What ties AWS's resources to a Service. Finding and deleting them needs nothing more. */
export interface BalancerId {
  /** The balancer's name in AWS. */
  readonly name: string;
  /** `namespace/name`. */
  readonly serviceName: string;
}

export const SERVICE_TAG = 'kubernetes.io/service-name';
/** Tells apart two Services that had the same name in turn. */
export const BALANCER_TAG = 'nodegroups/load-balancer';

export const refusal = ({ serviceName }: Pick<BalancerId, 'serviceName'>, why: string) =>
  new CloudError('invalid-argument', `Service ${quote(serviceName)}: ${why}`);

export function identify(service: Service): BalancerId {
  const { uid, name, namespace } = service?.metadata ?? {};
  const serviceName = `${namespace || 'default'}/${name ?? ''}`;
  if (!name) throw refusal({ serviceName }, 'metadata.name is missing');
  if (typeof uid !== 'string' || !/^[a-z\d][a-z\d-]*$/i.test(uid))
    throw refusal({ serviceName }, `metadata.uid must be the Service's UID, not ${quote(uid)}`);
  return { name: `a${uid.replaceAll('-', '')}`.slice(0, 32), serviceName };
}
