// Instances are nearly all of a reply about groups, and the SDK allocates 10 kB to parse each. So they
// are cut out before it sees the reply, read here, and put back into its result.
import type {
  AutoScalingClient,
  DescribeAutoScalingGroupsCommand,
  Instance,
} from '@aws-sdk/client-auto-scaling';

const TEXT_FIELDS = [
  'InstanceId',
  'AvailabilityZone',
  'LifecycleState',
  'WeightedCapacity',
  'InstanceType',
  'HealthStatus',
  'LaunchConfigurationName',
  'ImageId',
] as const;
type TextField = (typeof TEXT_FIELDS)[number];

/** The fields that are read. */
export type ListedInstance = Partial<Record<TextField, string>> &
  Partial<Pick<Instance, 'ProtectedFromScaleIn' | 'LaunchTemplate'>>;

const LIST = /<Instances>(.*?)<\/Instances>/gs;
/** Entities, comments, CDATA and attributes, none of which AWS writes in the list. */
const NOT_PLAIN = /[&!?=]/;
/** Stands in for a list that was cut out. No instance has such an id. */
const MARK = 'list-';

const isTextField = (name: string): name is TextField => TEXT_FIELDS.includes(name as TextField);

/** `undefined` unless the XML is plain, well formed, and lists at least one. */
function readInstances(xml: string, keep: (text: string) => string): ListedInstance[] | undefined {
  if (NOT_PLAIN.test(xml)) return undefined;
  const instances: ListedInstance[] = [];
  const open: string[] = [];
  let instance: ListedInstance = {};
  let textStart = 0;
  for (let start; (start = xml.indexOf('<', textStart)) >= 0;) {
    const end = xml.indexOf('>', start);
    if (end < 0) return undefined;
    const closes = xml[start + 1] === '/';
    const name = xml.slice(start + (closes ? 2 : 1), end);
    if (closes) {
      if (open.pop() !== name) return undefined;
      if (open.length === 1 && isTextField(name))
        instance[name] = keep(xml.slice(textStart, start));
      if (open.length === 1 && name === 'ProtectedFromScaleIn')
        instance[name] = xml.slice(textStart, start).toLowerCase() === 'true';
      if (open[1] === 'LaunchTemplate' && (name === 'LaunchTemplateId' || name === 'Version'))
        (instance.LaunchTemplate ??= {})[name] = keep(xml.slice(textStart, start));
    } else {
      if (open.length === 0 && name !== 'member') return undefined;
      if (open.length === 0) instances.push((instance = {}));
      if (!name.endsWith('/')) open.push(name);
    }
    textStart = end + 1;
  }
  return open.length === 0 && instances.length > 0 ? instances : undefined;
}

/** One copy of each text. A mere cut would keep the whole reply alive. */
function copier(): (text: string) => string {
  const copies = new Map<string, string>();
  return (text) => {
    const copy = copies.get(text) ?? Buffer.from(text).toString();
    copies.set(text, copy);
    return copy;
  };
}

/** Has the command's result list each instance as a `ListedInstance`. */
export function readInstancesLightly(
  { middlewareStack }: DescribeAutoScalingGroupsCommand,
  { config }: AutoScalingClient,
): void {
  const lists = new Map<string | undefined, ListedInstance[]>();
  const keep = copier();
  const cutOut = (whole: string, content: string): string => {
    const instances = readInstances(content, keep);
    // Whatever else it is, the SDK reads it or reports it.
    if (!instances) return whole;
    const mark = `${MARK}${lists.size}`;
    lists.set(mark, instances);
    return `<Instances><member><InstanceId>${mark}</InstanceId></member></Instances>`;
  };

  middlewareStack.add(
    (next) => async (request) => {
      const result = await next(request);
      const reply = result.response as { body?: unknown };
      const { body = new Uint8Array() } = reply;
      const bytes = ArrayBuffer.isView(body)
        ? (body as Uint8Array)
        : await config.streamCollector(body);
      reply.body = config.utf8Decoder(config.utf8Encoder(bytes).replace(LIST, cutOut));
      return result;
    },
    { step: 'deserialize', priority: 'low' },
  );
  middlewareStack.add(
    (next) => async (request) => {
      const result = await next(request);
      for (const group of result.output?.AutoScalingGroups ?? []) {
        const instances = lists.get(group.Instances?.[0]?.InstanceId);
        if (instances) group.Instances = instances as Instance[];
      }
      return result;
    },
    { step: 'deserialize', priority: 'high' },
  );
}
