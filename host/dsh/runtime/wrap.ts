/**
 * The only code that changes DSH's own objects. Each change ends when the plugin unloads, and leaves other plugins'
 * alone.
 */
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'

type Method = (this: unknown, ...args: unknown[]) => unknown

/** Does nothing if `target` has no such method. */
export function wrapMethod(
  ctx: Context,
  target: object,
  name: string,
  around: (proceed: () => unknown, args: unknown[]) => unknown,
): void {
  const methods = target as Record<string, Method | undefined>
  if (typeof methods[name] !== 'function') return
  const own = Object.hasOwn(target, name) ? methods[name] : undefined
  let active = true
  const wrapper: Method = function (...args) {
    // Looked up now, since another plugin may patch the prototype later.
    const proceed = (): unknown => (own ?? (Object.getPrototypeOf(target)[name] as Method)).apply(this, args)
    return active ? around(proceed, args) : proceed()
  }
  ctx.effect(() => {
    methods[name] = wrapper
    return () => {
      active = false
      // If another plugin has wrapped ours, ours stays underneath and passes calls through.
      if (methods[name] !== wrapper) return
      if (own) methods[name] = own
      else delete methods[name]
    }
  })
}

const lent = new AsyncLocalStorage<{ service: object; config: unknown }>()
const lending = new WeakSet<object>()

/** Shows `service` another `config` inside `work` only. A copy of the service would lack its `#private` fields. */
export function withConfig<T>(ctx: Context, service: { config?: unknown }, config: unknown, work: () => T): T {
  if (!lending.has(service)) ctx.effect(() => interceptConfig(service))
  return lent.run({ service, config }, work)
}

/** The service's own, also inside `withConfig`. */
export function ownConfig<C>(service: { config?: C }): C | undefined {
  return lent.exit(() => service.config)
}

function interceptConfig(service: object): () => void {
  const own = Object.getOwnPropertyDescriptor(service, 'config')
  const underneath: object = Object.create(Object.getPrototypeOf(service), own ? { config: own } : {})
  const get = (): unknown =>
    lent.getStore()?.service === service ? lent.getStore()!.config : Reflect.get(underneath, 'config', service)
  const set = (config: unknown): boolean =>
    Reflect.set(underneath, 'config', config, own && 'value' in own ? underneath : service)
  Object.defineProperty(service, 'config', { get, set, configurable: true, enumerable: own?.enumerable })
  lending.add(service)
  return () => {
    lending.delete(service)
    if (Object.getOwnPropertyDescriptor(service, 'config')?.get !== get) return
    if (own) Object.defineProperty(service, 'config', Object.getOwnPropertyDescriptor(underneath, 'config')!)
    else Reflect.deleteProperty(service, 'config')
  }
}
