import { withPort } from './dsh/detect.ts'
import type { ClientContext } from './dsh/port.ts'

declare const __GREAT_PLAN_CSS__: string

function addStyles() {
  const style = document.createElement('style')
  style.textContent = __GREAT_PLAN_CSS__
  document.head.append(style)
  return () => style.remove()
}

export function apply(ctx: ClientContext) {
  withPort(ctx, (_port, scope) => {
    scope.effect(addStyles, 'great-plan: styles')
  })
}
