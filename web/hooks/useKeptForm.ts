import { useState, useSyncExternalStore } from 'react'
import { createBrowserStore } from '../browser-store.ts'

/** What was typed in a form, which this tab keeps while the form is closed and through a reload. */
export function useKeptForm<T>(name: string) {
  const key = `great-plan/3/forms/${name}`
  const [store] = useState(createBrowserStore)
  useSyncExternalStore(store.subscribe, store.getSnapshot)
  return [store.own<T>(key), (typed: T | undefined) => store.setOwn(key, typed)] as const
}
