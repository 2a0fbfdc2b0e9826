/** A value that React can follow with `useSyncExternalStore`. */
export function createStore<T>(value: T) {
  const listeners = new Set<() => void>()
  return {
    getSnapshot: () => value,
    subscribe(listener: () => void) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    update(change: (value: T) => T) {
      value = change(value)
      listeners.forEach(listener => listener())
    },
  }
}
