// Where EKS keeps its own images: the account in each region, by the partition's DNS suffix.

const ORIGINAL_REGIONS = [
  'ap-northeast-1',
  'ap-northeast-2',
  'ap-northeast-3',
  'ap-south-1',
  'ap-southeast-1',
  'ap-southeast-2',
  'ca-central-1',
  'eu-central-1',
  'eu-north-1',
  'eu-west-1',
  'eu-west-2',
  'eu-west-3',
  'sa-east-1',
  'us-east-1',
  'us-east-2',
  'us-west-1',
  'us-west-2',
];

const ACCOUNTS: Record<string, Record<string, string>> = {
  'amazonaws.com': {
    ...Object.fromEntries(ORIGINAL_REGIONS.map((region) => [region, '602401143452'])),
    'af-south-1': '877085696533',
    'ap-east-1': '800184023465',
    'ap-east-2': '533267051163',
    'ap-south-2': '900889452093',
    'ap-southeast-3': '296578399912',
    'ap-southeast-4': '491585149902',
    'ap-southeast-5': '151610086707',
    'ap-southeast-6': '333609536671',
    'ap-southeast-7': '121268973566',
    'ca-west-1': '761377655185',
    'eu-central-2': '900612956339',
    'eu-south-1': '590381155156',
    'eu-south-2': '455263428931',
    'il-central-1': '066635153087',
    'me-central-1': '759879836304',
    'me-south-1': '558608220178',
    'mx-central-1': '730335286997',
    'us-gov-east-1': '151742754352',
    'us-gov-west-1': '013241004608',
  },
  'amazonaws.com.cn': {
    'cn-north-1': '918309763551',
    'cn-northwest-1': '961992271922',
  },
  'c2s.ic.gov': {
    'us-iso-east-1': '725322719131',
    'us-iso-west-1': '608367168043',
  },
  'sc2s.sgov.gov': {
    'us-isob-east-1': '187977181151',
    'us-isob-west-1': '321162350305',
  },
  'cloud.adc-e.uk': {
    'eu-isoe-west-1': '249663109785',
  },
  'csp.hci.ic.gov': {
    'us-isof-east-1': '171035529773',
    'us-isof-south-1': '676585237158',
  },
};

/**
 * Where EKS keeps its own images in one region. Those of the partitions `aws`, `aws-cn`,
 * `aws-us-gov`, `aws-iso`, `aws-iso-b`, `aws-iso-e` and `aws-iso-f` are built in.
 */
export interface Registry {
  /** Twelve digits, as text: some begin with a zero. */
  readonly account: string;
  /** Such as `amazonaws.com.cn`. */
  readonly dnsSuffix: string;
}

export const REGISTRIES: ReadonlyMap<string, Registry> = new Map(
  Object.entries(ACCOUNTS).flatMap(([dnsSuffix, accounts]) =>
    Object.entries(accounts).map(([region, account]) => [region, { account, dnsSuffix }] as const),
  ),
);
