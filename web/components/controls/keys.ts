/** A key that belongs to an input method. Safari reports the last key of a composition only as 229. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229
