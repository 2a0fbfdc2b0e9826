/**
 * `dsh-compaction-manager` wants the same service, tool and engine methods as we do, and fails to start without them.
 */
import type { Context, Fiber } from '@deepseek-ai/cordis'

/** Cordis's loading, active and unloading: the states in which a plugin can hold a name. */
const [LOADING, ACTIVE, UNLOADING] = [1, 2, 5]

function isLoadedManager(fiber: Fiber & { entry?: { options: { name?: string } } }): boolean {
  return (
    (fiber.runtime?.name === 'compaction-manager' || fiber.entry?.options.name === 'dsh-compaction-manager') &&
    [LOADING, ACTIVE, UNLOADING].includes(fiber.state)
  )
}

const managersIn = (ctx: Context): Fiber[] =>
  [...ctx.registry.values()].flatMap(({ fibers }) => [...fibers].filter(isLoadedManager))

export const managerLoaded = (ctx: Context): boolean => managersIn(ctx).length > 0

/**
 * Runs `effect` now, and again whenever the Manager comes or goes. Cordis announces a plugin just before it runs it.
 */
export function followManager(ctx: Context, effect: (loaded: boolean) => (() => unknown) | void): void {
  const managers = new Set(managersIn(ctx))
  let undo = effect(managers.size > 0)
  ctx.on('internal/status', fiber => {
    const wasLoaded = managers.size > 0
    if (isLoadedManager(fiber)) managers.add(fiber)
    else managers.delete(fiber)
    if (wasLoaded === managers.size > 0 || ![LOADING, ACTIVE].includes(ctx.fiber.state)) return
    undo?.()
    undo = effect(!wasLoaded)
  })
}
