import { useEffect, useState } from 'react'

/** The last value that has held for `delayMs`, or `initial` until one has. */
export function useDebounced<T>(value: T, delayMs: number, initial = value) {
  const [settled, setSettled] = useState(initial)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs)
    return () => clearTimeout(timer)
  }, [value, delayMs])
  return settled
}
