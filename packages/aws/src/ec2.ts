// `@nodegroups/aws/ec2`: groups of plain instances, with no Auto Scaling group.
export { createEc2Provider } from './ec2/create-ec2-provider.js';
export { Ec2Group } from './ec2/ec2-group.js';
export { checkEc2Groups, type Ec2GroupDefinition, type Ec2ProviderOptions } from './ec2/options.js';
