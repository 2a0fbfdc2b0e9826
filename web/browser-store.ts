/** What the browser keeps for us, as JSON: for all its tabs, and for this tab alone. Both outlast a reload. */
import { createStore } from './store.ts'

function load<T>(storage: Storage, key: string): T | undefined {
  const text = storage.getItem(key)
  return text === null ? undefined : (JSON.parse(text) as T)
}

function save(storage: Storage, key: string, value: unknown) {
  if (value === undefined) storage.removeItem(key)
  else storage.setItem(key, JSON.stringify(value))
}

export function createBrowserStore() {
  // This tab's values are in memory too, so that a full storage does not stop the user from typing.
  const { getSnapshot, subscribe, update } = createStore<Record<string, unknown>>({})
  const changed = () => update(values => ({ ...values }))
  return {
    getSnapshot,
    subscribe(listener: () => void) {
      const unsubscribe = subscribe(listener)
      const changedElsewhere = () => changed()
      addEventListener('storage', changedElsewhere)
      return () => {
        unsubscribe()
        removeEventListener('storage', changedElsewhere)
      }
    },
    own: <T>(key: string) =>
      key in getSnapshot() ? (getSnapshot()[key] as T | undefined) : load<T>(sessionStorage, key),
    setOwn(key: string, value: unknown) {
      update(values => ({ ...values, [key]: value }))
      save(sessionStorage, key, value)
    },
    shared: <T>(key: string) => load<T>(localStorage, key),
    setShared(key: string, value: unknown) {
      save(localStorage, key, value)
      changed()
    },
  }
}
