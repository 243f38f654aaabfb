import { type Command, Option } from 'commander';
import { address } from '../arguments.js';
import type { Invocation } from '../invocation.js';
import { addLockFlags } from '../kubernetes.js';
import type { ServeFlags } from '../serve/serve-until-stopped.js';

const addressOption = (flag: string, description: string, byDefault: string): Option =>
  new Option(`${flag} <host:port>`, description)
    .argParser(address)
    .default(address(byDefault), byDefault);

const DETAILS = `
Port 0 picks a free one. The TLS files are PEM, and are reloaded when they change. With metal, the
HTTP port also answers /provider/baremetal/ping.

/metrics has Node's usual ones, and these, after "nodegroups_":
  cloud_calls_total{operation,result}     attempts; the result is ok, or a code such as throttled
  cloud_call_duration_seconds{operation}  a histogram
  grpc_calls_total{method,status}         calls from Cluster Autoscaler
  grpc_call_duration_seconds{method}      a histogram
  group_min_size{group}, group_target_size{group}, group_max_size{group}
  group_nodes{group,status}               running, starting, failed, deleting or standby
  group_staleness_seconds{group}          the time since the cloud confirmed the group's state
  group_read_failing{group}               1 while its reads fail
  group_skipped{group,code}               1 if it is named or discovered, but not offered
  launch_failures_total{group,code}, delete_failures_total{group,code}
  start_failures_total{group,code}, stop_failures_total{group,code}
  notices_total{group,kind}               interruption, rebalance or maintenance
  removals_total{group,cause}             deleted, interruption, maintenance or unknown`;

export function addServe(program: Command, invocation: Invocation): void {
  const command = program
    .command('serve')
    .description("be Cluster Autoscaler's externalgrpc cloud provider")
    .addHelpText('after', DETAILS)
    .addOption(addressOption('--address', 'where to serve gRPC', '127.0.0.1:8086'))
    .addOption(addressOption('--http-address', 'for /healthz and /metrics', '127.0.0.1:8087'))
    .option('--tls-cert <file>', "the server's certificate, for mutual TLS")
    .option('--tls-key <file>', 'its key')
    .option('--tls-ca <file>', "the authority that signs the clients' certificates")
    .option('--insecure', 'serve beyond loopback without TLS: whoever connects can delete machines')
    .addOption(
      new Option('--log-level <level>').choices(['debug', 'info', 'warn', 'error']).default('info'),
    );
  addLockFlags(command).action(async (flags: ServeFlags) => {
    const { serveUntilStopped } = await import('../serve/serve-until-stopped.js');
    await serveUntilStopped(invocation, flags);
  });
}
