/** DSH has no service for this, only a marker on the composer. Nothing happens while a card is in its place. */
export function focusComposer() {
  document.querySelector<HTMLElement>('[data-composer-card] [contenteditable]')?.focus()
}
