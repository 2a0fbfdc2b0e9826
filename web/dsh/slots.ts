import type { ComponentType } from 'react'
import type { ClientContext, Dispose } from './port.ts'

interface Slots {
  inject(name: string, register: () => Dispose): unknown
  register(options: object, component: unknown): Dispose
}

/** Fills a slot once its owner declares it. A host without that slot never calls back. */
export function fillSlot<Props>(ctx: ClientContext, name: string, options: object, component: ComponentType<Props>) {
  const slots = ctx.get('slots') as Slots
  slots.inject(name, () => slots.register({ name, ...options }, component))
}
