import type { Observable } from './port.ts'

export function select<Source, Value>(source: Observable<Source>, pick: (source: Source) => Value): Observable<Value> {
  return {
    getSnapshot: () => pick(source.getSnapshot()),
    subscribe: listener => source.subscribe(listener),
  }
}

/** Resolves as soon as `test` holds, and rejects if that takes longer than `timeoutMs`. */
export function waitUntil<T>(source: Observable<T>, test: (value: T) => boolean, timeoutMs: number): Promise<void> {
  if (test(source.getSnapshot())) return Promise.resolve()
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      unsubscribe()
      reject(new Error(`timed out after ${timeoutMs} ms`))
    }, timeoutMs)
    const unsubscribe = source.subscribe(() => {
      if (!test(source.getSnapshot())) return
      clearTimeout(timer)
      unsubscribe()
      resolve()
    })
  })
}
