// A program that embeds the library, and so has Node's default heap. Like the peer, it keeps no metrics.
import { serve } from '../../packages/grpc/dist/index.js';
import { answerParent } from '../processes.mjs';

const PROVIDERS = {
  async azure({ nodes, configFile: path }) {
    const { createAzureProvider, loadAzureConfig } =
      await import('../../packages/azure/dist/index.js');
    return createAzureProvider({
      nodes,
      config: await loadAzureConfig({ path, env: process.env }),
    });
  },
  async aws({ nodes }) {
    const { createAwsProvider } = await import('../../packages/aws/dist/index.js');
    return createAwsProvider({ nodes });
  },
  async gce({ nodes, configFile: path }) {
    const { createGceProvider, loadGceConfig } = await import('../../packages/gce/dist/index.js');
    return createGceProvider({ nodes, ...(await loadGceConfig({ path })) });
  },
};

answerParent({
  async serve(cloud, settings) {
    const server = await serve(await PROVIDERS[cloud](settings), { address: '127.0.0.1:0' });
    return server.port;
  },
});
