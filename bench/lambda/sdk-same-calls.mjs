// Makes the library's six calls through the SDK alone: what the reads before each write cost.
import {
  AutoScalingClient,
  DescribeAutoScalingGroupsCommand,
  DescribeScalingActivitiesCommand,
  SetDesiredCapacityCommand,
  TerminateInstanceInAutoScalingGroupCommand,
} from '@aws-sdk/client-auto-scaling';

export async function handler({ group: AutoScalingGroupName }) {
  const client = new AutoScalingClient();
  async function read() {
    const { AutoScalingGroups } = await client.send(
      new DescribeAutoScalingGroupsCommand({ AutoScalingGroupNames: [AutoScalingGroupName] }),
    );
    return AutoScalingGroups[0];
  }

  const { Instances } = await read();
  const { DesiredCapacity } = await read();
  await client.send(
    new SetDesiredCapacityCommand({ AutoScalingGroupName, DesiredCapacity: DesiredCapacity + 1 }),
  );
  await read();
  await client.send(new DescribeScalingActivitiesCommand({ AutoScalingGroupName }));
  await client.send(
    new TerminateInstanceInAutoScalingGroupCommand({
      InstanceId: Instances[0].InstanceId,
      ShouldDecrementDesiredCapacity: true,
    }),
  );
  client.destroy();
}
