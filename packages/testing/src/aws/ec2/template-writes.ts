import { given } from '../../simulation/given.js';
import type { Actions, Params } from '../protocol.js';
import type { World } from '../world.js';

export const TEMPLATE_NAMES = ['LaunchTemplateId', 'LaunchTemplateName'];

export const templateNameIn = (params: Params, prefix = ''): string =>
  params.optional(`${prefix}LaunchTemplateId`) ?? params.text(`${prefix}LaunchTemplateName`);

export const templateWrites = ({ catalogue }: World): Actions => ({
  CreateLaunchTemplateVersion: {
    takes: [
      ...TEMPLATE_NAMES,
      'SourceVersion',
      'LaunchTemplateData',
      'VersionDescription',
      'ClientToken',
    ],
    run(params) {
      const source = params.optional('SourceVersion');
      const { id, name, data } = catalogue.launchTemplate(templateNameIn(params), source);
      const changes = given({
        imageId: params.optional('LaunchTemplateData.ImageId'),
        instanceType: params.optional('LaunchTemplateData.InstanceType'),
      });
      catalogue.addLaunchTemplate(name, { ...(source && data), ...changes });
      const versionNumber = catalogue.launchTemplate(name, '$Latest').number;
      return {
        launchTemplateVersion: { launchTemplateId: id, launchTemplateName: name, versionNumber },
      };
    },
  },

  ModifyLaunchTemplate: {
    takes: [...TEMPLATE_NAMES, 'SetDefaultVersion', 'ClientToken'],
    run(params) {
      const version = params.text('SetDefaultVersion');
      const { id, name, number } = catalogue.launchTemplate(templateNameIn(params), version);
      catalogue.setDefaultVersion(name, number);
      return {
        launchTemplate: {
          launchTemplateId: id,
          launchTemplateName: name,
          defaultVersionNumber: number,
        },
      };
    },
  },
});
