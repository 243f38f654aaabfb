// What AWS's error codes and messages mean, for every service that this package calls.
import type { ErrorCode } from '@nodegroups/core';

/** The first pattern that fits decides. */
export type Patterns<T> = readonly (readonly [T, RegExp])[];

export const CLOUD_CODES: Patterns<ErrorCode> = [
  ['throttled', /^(Throttl|RequestThrottled|RequestLimitExceeded|TooManyRequests|EC2Throttled)/],
  ['throttled', /^ProvisionedThroughputExceeded/],
  // Fewer machines, or another type, zone, subnet or market, may do.
  ['out-of-capacity', /^(Insufficient\w*Capacity(OnHost|OnOutpost)?|UnfulfillableCapacity)$/],
  ['out-of-capacity', /^(InsufficientFreeAddressesInSubnet|InsufficientCidrBlocks)$/],
  ['out-of-capacity', /^(ReservationCapacityExceeded|UnavailableHostRequirements)$/],
  ['out-of-capacity', /^(SpotMaxPriceTooLow|VolumeTypeNotAvailableInZone)$/],
  // Not out-of-capacity: these limits are regional, so another zone will fail too.
  ['quota-exceeded', /(Limit|Count|Quota)Exceeded|^Max\w*Exceeded$|^TooMany|^VolumeIOPSLimit$/],
  [
    'permission-denied',
    /^(AccessDenied|Unauthorized|AuthFailure|InvalidClientTokenId|UnrecognizedClient|ExpiredToken|SignatureDoesNotMatch|InvalidSignature|IncompleteSignature|MissingAuthenticationToken|CredentialsProviderError|TokenProviderError|InvalidIdentityToken|IDPRejectedClaim)/,
  ],
  // The account itself may not launch.
  ['permission-denied', /^(OptInRequired|Blocked|PendingVerification)$/],
  ['not-found', /NotFound|^NoSuch/],
  [
    'conflict',
    /InUse|InProgress|AlreadyExists|Duplicate|^(ResourceContention|ConcurrentModification|DeleteConflict|DependencyViolation|Incorrect\w*State|IdempotentParameterMismatch)/,
  ],
  ['unsupported', /^(InvalidAction|UnknownOperation|Unsupported)/],
];

/** Auto Scaling says `ValidationError` for all of these. */
export const VALIDATION_MESSAGES: Patterns<ErrorCode> = [
  ['not-found', /not found|No managed instance/i],
  // Core has checked the bounds, so someone has changed the group since its read.
  ['conflict', /(above max|below min) value|violate group's min size/i],
  ['conflict', /is not in InService/],
];

/** What the SDK says, with no name, of settings that keep it from sending anything. */
export const SETTING_MESSAGES: Patterns<ErrorCode> = [
  ['invalid-config', /^Invalid URL/],
  ['permission-denied', /^Resolved credential object is not valid/],
];

/** A zone lacks the type. EC2 says `Unsupported` for that, as it does for a faulty launch template. */
export const NOT_IN_ZONE =
  /not supported in your requested Availability Zone|Availability Zone is (no longer supported|currently constrained)/i;

/** A launch's status message is free text, which has a code only at times. These give the code. */
export const LAUNCH_PHRASES: Patterns<string> = [
  ['ReservationCapacityExceeded', /reservation does not have sufficient/i],
  [
    'InsufficientInstanceCapacity',
    /no Spot capacity|do not have sufficient|Insufficient capacity|not enough capacity/i,
  ],
  ['InsufficientInstanceCapacity', /limit of instances in this spread placement group/i],
  ['UnfulfillableCapacity', /Unable to fulfill capacity/i],
  ['InsufficientFreeAddressesInSubnet', /(not enough|insufficient) free addresses/i],
  ['InsufficientCidrBlocks', /not have enough free cidr blocks/i],
  ['SpotMaxPriceTooLow', /lower than the minimum required Spot/i],
  ['MaxSpotInstanceCountExceeded', /Max spot instance count/i],
  ['VcpuLimitExceeded', /more vCPU capacity/i],
  [
    'InstanceLimitExceeded',
    /than your current instance limit|quota allows for \d+ more running|instance\(s\) are already running/i,
  ],
  ['VolumeLimitExceeded', /Volume limit exceeded|exceeded your maximum \w+ storage limit/i],
  ['NetworkInterfaceLimitExceeded', /maximum number of network interfaces/i],
];
