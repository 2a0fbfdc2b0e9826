/** The plugin lives in the browser. */
export function apply() {}
