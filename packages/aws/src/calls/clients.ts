import type * as AutoScaling from '@aws-sdk/client-auto-scaling';
import type * as Ec2 from '@aws-sdk/client-ec2';
import type * as Eks from '@aws-sdk/client-eks';
import type * as Elb from '@aws-sdk/client-elastic-load-balancing';
import type * as ElbV2 from '@aws-sdk/client-elastic-load-balancing-v2';
import type * as Pricing from '@aws-sdk/client-pricing';
import type * as ServiceQuotas from '@aws-sdk/client-service-quotas';
import { CloudError } from '@nodegroups/core';
import { toCloudError } from '@nodegroups/core/driver';

/** Goes to every SDK client. What is absent comes from the SDK's usual sources. */
export type AwsClientConfig = Pick<
  AutoScaling.AutoScalingClientConfig,
  | 'region'
  | 'credentials'
  | 'profile'
  | 'requestHandler'
  | 'useFipsEndpoint'
  | 'useDualstackEndpoint'
  | 'customUserAgent'
  | 'logger'
> & {
  endpoint?: string;
  /** Another endpoint for single services, and the region that their requests are signed for. */
  services?: Partial<Record<keyof AwsClients, { endpoint?: string; region?: string }>>;
  /** For each request that is safe to repeat. Defaults to `AWS_MAX_ATTEMPTS`, or else 4. */
  maxAttempts?: number;
};

/** Their own retry settings are not used: a retry inside the SDK would resend a write blindly. */
export interface AwsClients {
  autoScaling: AutoScaling.AutoScalingClient;
  ec2: Ec2.EC2Client;
  eks: Eks.EKSClient;
  elb: Elb.ElasticLoadBalancingClient;
  elbv2: ElbV2.ElasticLoadBalancingV2Client;
  pricing: Pricing.PricingClient;
  serviceQuotas: ServiceQuotas.ServiceQuotasClient;
}

export interface Sdks {
  autoScaling: typeof AutoScaling;
  ec2: typeof Ec2;
  eks: typeof Eks;
  elb: typeof Elb;
  elbv2: typeof ElbV2;
  pricing: typeof Pricing;
  serviceQuotas: typeof ServiceQuotas;
}

export type Service = keyof AwsClients;

interface ServiceEntry<S extends Service> {
  readonly iamPrefix: string;
  /** On first use: EC2's alone takes half a second and 90 MB. */
  readonly load: () => Promise<Sdks[S]>;
  readonly connect: (sdk: Sdks[S], config: AwsClientConfig) => AwsClients[S];
}

export const SERVICES: { readonly [S in Service]: ServiceEntry<S> } = {
  autoScaling: {
    iamPrefix: 'autoscaling',
    load: () => import('@aws-sdk/client-auto-scaling'),
    connect: (sdk, config) => new sdk.AutoScalingClient(config),
  },
  ec2: {
    iamPrefix: 'ec2',
    load: () => import('@aws-sdk/client-ec2'),
    connect: (sdk, config) => new sdk.EC2Client(config),
  },
  eks: {
    iamPrefix: 'eks',
    load: () => import('@aws-sdk/client-eks'),
    connect: (sdk, config) => new sdk.EKSClient(config),
  },
  elb: {
    iamPrefix: 'elasticloadbalancing',
    load: () => import('@aws-sdk/client-elastic-load-balancing'),
    connect: (sdk, config) => new sdk.ElasticLoadBalancingClient(config),
  },
  elbv2: {
    iamPrefix: 'elasticloadbalancing',
    load: () => import('@aws-sdk/client-elastic-load-balancing-v2'),
    connect: (sdk, config) => new sdk.ElasticLoadBalancingV2Client(config),
  },
  pricing: {
    iamPrefix: 'pricing',
    load: () => import('@aws-sdk/client-pricing'),
    // The Price List is served from few regions, each of which knows the prices of all.
    connect: (sdk, config) =>
      new sdk.PricingClient({
        ...config,
        region: 'us-east-1',
        useFipsEndpoint: false,
        useDualstackEndpoint: false,
      }),
  },
  serviceQuotas: {
    iamPrefix: 'servicequotas',
    load: () => import('@aws-sdk/client-service-quotas'),
    connect: (sdk, config) => new sdk.ServiceQuotasClient(config),
  },
};

export interface ClientOptions {
  clientConfig?: AwsClientConfig;
  clients?: Partial<AwsClients>;
}

export interface Connection<S extends Service> {
  readonly sdk: Sdks[S];
  readonly client: AwsClients[S];
  readonly region: string;
}

/** The SDK clients, each loaded and made when it is first needed. */
export class LazyClients {
  readonly #options: ClientOptions;
  readonly #connections = new Map<Service, Promise<Connection<Service>>>();
  readonly #owned: { destroy(): void }[] = [];

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  get<S extends Service>(service: S): Promise<Connection<S>> {
    const connection = this.#connections.get(service) ?? this.#connect<Service>(service);
    this.#connections.set(service, connection);
    return connection as Promise<Connection<S>>;
  }

  close(): void {
    for (const client of this.#owned.splice(0)) client.destroy();
  }

  async #connect<S extends Service>(service: S): Promise<Connection<S>> {
    const { clientConfig, clients } = this.#options;
    const { load, connect } = SERVICES[service];
    const sdk = await load().catch((thrown: unknown) => {
      const [reason] = toCloudError(thrown).message.split('\n', 1);
      throw new CloudError(
        'unsupported',
        `cannot load the ${service} client, which must be installed or in the bundle: ${reason}`,
      );
    });
    const { endpoint = clientConfig?.endpoint, region = clientConfig?.region } =
      clientConfig?.services?.[service] ?? {};
    const config = { ...clientConfig, endpoint, region, maxAttempts: 1 };
    const given = clients?.[service];
    try {
      const client = given ?? connect(sdk, config);
      // Destroying a client destroys its handler, which the user may have other uses for.
      if (!given && !(config.requestHandler && 'handle' in config.requestHandler))
        this.#owned.push(client);
      return { sdk, client, region: await client.config.region() };
    } catch (thrown) {
      throw new CloudError(
        'invalid-config',
        `cannot make the ${service} client: ${toCloudError(thrown).message}. Set clientConfig.region or AWS_REGION`,
      );
    }
  }
}
