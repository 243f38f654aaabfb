import { readFileSync } from 'node:fs';

/** The actions under a page's "The least role", in lower case. `…/x` is of the same resource as the one before. */
export function documentedRole(page) {
  const text = readFileSync(new URL(`../../../docs/${page}`, import.meta.url), 'utf8');
  const table = text.split('## The least role')[1].split('\n## ')[0].match(/^\|.*/gm).join();
  let resource = '';
  return [...table.matchAll(/`((?:Microsoft\.|…)[^`]+)`/g)].map(([, action]) => {
    if (!action.startsWith('…'))
      resource = action.replace(/\/(read|write|delete|\w+\/action)$/, '');
    return action.replace('…', resource).toLowerCase();
  });
}

/** The action that Azure checks for a call: the path's types without their names, and a verb. */
export function actionOf({ method, url }) {
  const [provider, ...parts] = new URL(url).pathname
    .split(/\/providers\//i)
    .at(-1)
    .split('/');
  const verb = { GET: 'read', PUT: 'write', PATCH: 'write', DELETE: 'delete', POST: 'action' }[
    method
  ];
  return [provider, ...parts.filter((_, at) => at % 2 === 0), verb].join('/').toLowerCase();
}

export const undocumentedActions = (calls, page) => {
  const role = documentedRole(page);
  return [...new Set(calls.map(actionOf))].filter((action) => !role.includes(action));
};
