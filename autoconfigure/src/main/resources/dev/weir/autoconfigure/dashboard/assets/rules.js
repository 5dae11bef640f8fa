// The priority and the cap that a pool gives to a task name.

export const NO_RULE = {priority: 'none', maxActive: 'none'};

/** One name's `priority` and `maxActive` among the endpoint's rules, as text that a write accepts. */
export function ruleOf(rules, task) {
  const {priority, maxActive} = {...NO_RULE, ...new Map(Object.entries(rules ?? {})).get(task)};
  return {priority, maxActive: String(maxActive)};
}
