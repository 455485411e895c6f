// What tasks and experiments have in common.

const FINAL_STATES = ["Succeeded", "Failed", "Cancelled"];

/** The choices of a list's state filter, as values for the API's `state`. */
export const STATE_FILTERS = [
  ["", "All"],
  ["Starting,Running,Pausing,Stopping", "Active"],
  ["Queued", "Queued"],
  ["Paused", "Paused"],
  ...FINAL_STATES.map((state) => [state, state]),
];

/**
 * @param {{state: string}} work
 * @returns {boolean}
 */
export function isFinal(work) {
  return FINAL_STATES.includes(work.state);
}

/**
 * @param {Api.Task} task
 * @returns {number} For a reader outside its team, 0 until it has pods.
 */
export function rankCount({ spec, allocation }) {
  if (!spec) return allocation?.pods.length ?? 0;
  return podsByRole(spec).reduce((sum, pods) => sum + pods.count, 0);
}

/**
 * @param {Api.Task} task
 * @returns {number | null} Null for a reader outside its team.
 */
export function gpuCount(task) {
  if (!task.spec) return null;
  return podsByRole(task.spec).reduce((sum, pods) => sum + (pods.resources.gpus ?? 0) * pods.count, 0);
}

/**
 * @param {any} spec
 * @returns {{count: number, image: string, resources: any}[]} What each role's pods get.
 */
export function podsByRole(spec) {
  const roles = spec.roles ?? [{ replicas: spec.replicas }];
  return roles.map((role) => ({
    count: role.replicas,
    image: role.image ?? spec.image,
    resources: { ...spec.resources, ...role.resources },
  }));
}
