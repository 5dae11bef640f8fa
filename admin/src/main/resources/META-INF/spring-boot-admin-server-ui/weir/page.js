// Chooses the view from the address: all applications, one application's pools, or one pool.

import {hasPools} from './api.js';
import {instances} from './format.js';
import {Overview} from './overview.js';
import {h, link, note, panel, row, table} from './parts.js';
import {Pool} from './pool.js';

export const Page = {
  setup() {
    const {applications, applicationsInitialized, error} = globalThis.SBA.useApplicationStore();
    return {applications, loaded: applicationsInitialized, error};
  },

  render() {
    const {application, pool} = this.$route.query;
    const trail = [link({}, 'Thread pools'), application && link({application}, application), application && pool];
    return h('main', {class: 'weir'}, [
      h('h1', trail.filter(Boolean).flatMap(step => [' / ', step]).slice(1)),
      (application ? chosen(this.applications, application, pool) : choices(this.applications.filter(hasPools)))
        ?? note(whyNone(this, application)),
    ]);
  },
};

/** Admin's list is also empty while it loads, and if that fails. */
function whyNone({loaded, error}, name) {
  if (error) return 'The Admin server has not sent its list of applications.';
  if (!loaded) return 'Reading…';
  return name
    ? `No application named '${name}' is registered.`
    : 'No registered application exposes the executors endpoint. See management.endpoints.web.exposure.include.';
}

function chosen(applications, name, pool) {
  const application = applications.find(candidate => candidate.name === name);
  if (!application) return undefined;
  // The key gives each pool fresh state, so that nothing typed for one is sent to another.
  const key = JSON.stringify([name, pool]);
  return pool ? h(Pool, {key, application, pool}) : h(Overview, {key, application});
}

function choices(applications) {
  if (applications.length === 0) return undefined;
  return panel('applications', 'Applications', table(['Application', 'Registered', 'Status'],
    applications.map(({name, status, instances: all}) => row(name, link({application: name}, name), [instances(all.length), status]))));
}
